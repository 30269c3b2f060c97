"""What is handed in for an answer-only task: a zip of outputs, or a single one."""

import io
from pathlib import PurePosixPath

from mojlib.grading.build import CompileError
from mojlib.grading.job import Job
from mojlib.grading.messages import worded
from mojlib.grading.problem import Test
from mojlib.grading.zips import BadZip, open_zip, read_member

MAX_ENTRIES = 10_000


def output_for(job: Job, test: Test) -> bytes | None:
    """At most one byte more than the output limit. Folders in the zip and the case of names do not matter."""
    wanted = PurePosixPath(test.output_name).name.lower()
    if not job.source.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        meant = len(job.problem.tests) == 1 or job.filename.lower() == wanted
        return job.source if meant else None
    try:
        with open_zip(io.BytesIO(job.source), MAX_ENTRIES) as archive:
            for member in archive.infolist():
                if PurePosixPath(member.filename.replace("\\", "/")).name.lower() == wanted:
                    return read_member(archive, member, job.problem.limits.output_mib << 20)
    except BadZip as error:
        raise CompileError(worded("The zip cannot be read: {error}", error=error)) from error
    return None
