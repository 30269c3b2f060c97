"""What DOMjudge adds to a package: `domjudge-problem.ini` and `.timelimit`."""

import re
from collections.abc import Collection

from mojlib.formats.packages.package import Package
from mojlib.formats.packages.settings import Config
from mojlib.i18n import _

USED = ("name", "timelimit")
CONTEST_MATTERS = (
    *("probid", "externalid", "short-name", "shortname", "label", "color", "points"),
    *("allow_submit", "allow_judge", "lazy_eval_results"),
)
ASSIGNMENT = re.compile(r"([\w-]+)\s*=(.*)")
QUOTED = re.compile(r"""(["'])(.*)\1(?:\s*;.*|\s+#.*)?""")
COMMENT = re.compile(r";|\s#")


def read_ini(package: Package, superseded: Collection[str] = ()) -> Config:
    path = package.folder / "domjudge-problem.ini"
    values = {}
    for line in package.lines(path):
        if found := ASSIGNMENT.fullmatch(line):
            quoted = QUOTED.fullmatch(value := found[2].strip())
            values[found[1].lower()] = quoted[2] if quoted else COMMENT.split(value)[0].strip()
        elif line[0] not in ";#[":
            raise package.malformed(path, _("“{line}” is not `key = value`").format(line=line[:80]))
    ini = Config(package.label(path), values)
    ini.allow_only(USED, CONTEST_MATTERS, superseded)
    return ini


def time_limit(package: Package, ini: Config) -> float | None:
    path = package.folder / ".timelimit"
    own_file = Config(package.label(path), {"timelimit": " ".join(package.lines(path))})
    return own_file.positive("timelimit") or ini.positive("timelimit")
