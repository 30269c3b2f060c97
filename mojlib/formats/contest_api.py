"""How the CLICS Contest API (2023-06) spells identifiers, times, verdicts and source files."""

import hashlib
import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from mojlib.grading.zips import BadZip, open_zip, read_member
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict

VERSION = "2023-06"
IDENTIFIER = re.compile(r"[A-Za-z0-9_]([A-Za-z0-9_.-]{0,34}[A-Za-z0-9_-])?")
RELATIVE_TIME = re.compile(r"(-?)(\d{1,9}):(\d\d?):(\d\d?(?:\.\d+)?)", re.ASCII)
REJECTED = "RE"  # a rejection with no stated cause; a runtime error is RTE
MAX_ZIP_ENTRIES = 100  # one source, and the folders above it
TYPES = {
    Verdict.AC: "AC APE",
    Verdict.PE: "PE",
    Verdict.WA: "WA RE EO IO NO",  # in CLICS, RE is "rejected"
    Verdict.TLE: "TLE WTL ILE TCO TWA TPE TEO TIO TNO",
    Verdict.MLE: "MLE",
    Verdict.OLE: "OLE",
    Verdict.RE: "RTE SV IF RCO RWA RPE REO RIO RNO",
    Verdict.CE: "CE CTL",
    Verdict.JE: "JE",
}
VERDICTS = {type_id: verdict for verdict, type_ids in TYPES.items() for type_id in type_ids.split()}


def identifier(name: str) -> str:
    """The name itself where the API allows it, and otherwise one that is made from it and as distinct."""
    if IDENTIFIER.fullmatch(name):
        return name
    return f"{re.sub('[^A-Za-z0-9]', '_', name)[:23]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def absolute_time(epoch_seconds: float | None) -> str | None:
    if epoch_seconds is None:
        return None
    return datetime.fromtimestamp(epoch_seconds, UTC).isoformat(timespec="milliseconds")


def relative_time(seconds: float) -> str:
    """Cut, never rounded, so that a run stays in its minute."""
    minutes, milliseconds = divmod(int(abs(seconds) * 1000), 60_000)
    return f"{'-' * (seconds < 0)}{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def seconds_of(relative: str) -> float:
    """The reverse of `relative_time`."""
    if not (match := RELATIVE_TIME.fullmatch(relative)):
        raise ValueError(relative)
    return (-1 if match[1] else 1) * (int(match[2]) * 3600 + int(match[3]) * 60 + float(match[4]))


def verdict_of(type_id: str) -> Verdict:
    """In a past contest, where a type that is not the standard's is a rejection."""
    return VERDICTS.get(type_id, Verdict.WA)


def judgement_type(verdict: Verdict) -> str:
    return "RTE" if verdict is Verdict.RE else verdict.value


def ndjson(events: Iterable[object]) -> bytes:
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events).encode()


def only_file(zip_data: bytes, most_bytes: int) -> tuple[str, bytes]:
    """The name and content of a zip's one file. No more than one byte past the limit is unpacked."""
    with suppress(BadZip), open_zip(io.BytesIO(zip_data), MAX_ZIP_ENTRIES) as archive:
        files = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if len(files) == 1:
            return files[0].filename, read_member(archive, files[0], most_bytes)
    raise Refused("bad_zip", "Send an ordinary zip that holds exactly one source file.")
