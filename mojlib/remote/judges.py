"""The remote judges that a contest knows. They hold credentials, so they live in a file and not in the database."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, StringConstraints, TypeAdapter, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from mojlib.i18n import N_
from mojlib.rules.refusal import Refused
from mojlib.store.private import write_private
from mojlib.validation import OWN_WORDS

FILE = "remote-judges.json"


class JudgeKind(StrEnum):
    CLICS = "clics"
    KATTIS = "kattis"
    MOJ = "moj"


class RemoteJudge(BaseModel, frozen=True, extra="forbid", hide_input_in_errors=True):
    name: Annotated[str, StringConstraints(pattern=r"^[\w.-]{1,40}$")]
    kind: JudgeKind
    url: str
    login: Annotated[str, StringConstraints(min_length=1)]
    secret: Annotated[str, Field(min_length=1, repr=False)]
    contest: str = ""
    languages: dict[str, str] = {}  # ours to theirs, where the adapter's choice is not the one wanted
    seconds_between: Annotated[float, Field(ge=0, le=3600)] = 5  # from one submission to the next
    fingerprint: Annotated[str, StringConstraints(pattern=r"^([0-9A-Fa-f]{2}(:?[0-9A-Fa-f]{2}){31})?$")] = ""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        parts = urlsplit(self.url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise PydanticCustomError(OWN_WORDS, N_("the address must look like https://judge.example"))
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise PydanticCustomError(OWN_WORDS, N_("the address must hold no login, ? or #"))
        if self.kind is not JudgeKind.KATTIS and not self.contest:
            raise PydanticCustomError(OWN_WORDS, N_("this kind of judge needs the id of a contest"))
        return self


_LIST = TypeAdapter(list[RemoteJudge], config={"hide_input_in_errors": True})


def load_judges(folder: Path) -> dict[str, RemoteJudge]:
    try:
        return {judge.name: judge for judge in _LIST.validate_json((folder / FILE).read_bytes())}
    except FileNotFoundError:
        return {}
    except (OSError, ValidationError):
        raise Refused(
            "bad_remote_judges",
            "{file} in the contest's folder cannot be read. Delete it, and add the judges with mojlib remote.",
            file=FILE,
        ) from None


def save_judges(folder: Path, judges: dict[str, RemoteJudge]) -> None:
    write_private(folder / FILE, _LIST.dump_json(list(judges.values()), indent=2).decode())
