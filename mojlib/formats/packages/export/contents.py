"""The files of a package that is yet to be written, by their names in it."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path, PurePosixPath


@dataclass(frozen=True)
class Link:
    target: str  # another of the package's files


Content = bytes | Path | Link
Contents = dict[str, Content]


def plain_name(name: str, taken: Container[str] = ()) -> str:
    """As problemtools allows a file's name, and none of those that are taken."""
    ascii_only = "".join(
        each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each)
    )
    plain = PurePosixPath(re.sub(r"^[.-]|[^\w.-]", "_", ascii_only[-100:], flags=re.ASCII) or "_")
    while plain.name in taken:
        plain = plain.with_stem(f"{plain.stem}_")
    return plain.name


def under(folder: str, contents: Contents) -> Contents:
    return {f"{folder}/{name}": content for name, content in contents.items()}


def as_yaml(values: object) -> bytes:
    import yaml

    return yaml.safe_dump(values, allow_unicode=True, sort_keys=False).encode()
