"""What is handed in for an answer-only task: a zip of outputs, or a single one."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from mojlib.grading.build import CompileError
from mojlib.grading.job import Job
from mojlib.grading.problem import Test
from mojlib.i18n import _

BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others expand without limit on each read


def output_for(job: Job, test: Test) -> bytes | None:
    """At most one byte more than the output limit. Folders in the zip and the case of names do not matter."""
    wanted = PurePosixPath(test.output_name).name.lower()
    if not job.source.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        meant = len(job.problem.tests) == 1 or job.filename.lower() == wanted
        return job.source if meant else None
    try:
        with zipfile.ZipFile(io.BytesIO(job.source)) as archive:
            for member in archive.infolist():
                if PurePosixPath(member.filename.replace("\\", "/")).name.lower() == wanted:
                    if member.compress_type not in BOUNDED_METHODS:
                        raise CompileError(_("Pack the zip with the usual method, deflate."))
                    with archive.open(member) as file:
                        return file.read((job.problem.limits.output_mib << 20) + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise CompileError(_("The zip cannot be read: {error}").format(error=error)) from error
    return None
