"""What DOMjudge adds to a package: `domjudge-problem.ini` and `.timelimit`."""

import re

from mojlib.formats.package import Package
from mojlib.formats.settings import Settings
from mojlib.i18n import _

HONOURED = ("name", "timelimit")
CONTEST_MATTERS = ("probid", "externalid", "short-name", "color", "points", "allow_submit", "allow_judge")
ASSIGNMENT = re.compile(r"""([\w-]+)\s*=\s*(?:"(.*)"|'(.*)'|([^;]*?))(?:\s*;.*|\s+#.*)?""")


def read_ini(package: Package) -> Settings:
    path = package.folder / "domjudge-problem.ini"
    values = {}
    for line in map(str.strip, package.text(path).splitlines() if path.exists() else ()):
        if found := ASSIGNMENT.fullmatch(line):
            values[found[1].lower()] = found[2] or found[3] or found[4] or ""
        elif line and line[0] not in ";#[":
            raise package.malformed(path, _("“{line}” is not `key = value`").format(line=line[:80]))
    ini = Settings(package.label(path), values)
    package.ignore(ini, ini.other_than(HONOURED + CONTEST_MATTERS))
    return ini


def time_limit(package: Package, ini: Settings) -> float | None:
    path = package.folder / ".timelimit"
    own_file = Settings(
        package.label(path), {"timelimit": package.text(path).strip() if path.exists() else ""}
    )
    return own_file.positive("timelimit") or ini.positive("timelimit")
