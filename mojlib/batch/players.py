"""Who takes part: the roster's rows, matched with the players' folders."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mojlib.formats.exams.exam import Day, Findings, day_folders, readable, subfolders
from mojlib.formats.packages.package import entries, is_archive, natural_key
from mojlib.formats.tables.roster import MAX_ROSTER_BYTES, read_roster
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

PLAYER_ID = re.compile(r"\w[\w.@-]{0,63}")
ROSTER_NAME = re.compile(r"(roster|namelist|players|.*名单)\.(csv|txt|tsv|xlsx?|ods)", re.IGNORECASE)
MAX_GUESSES = 10_000  # pairs of a folder and a row; with more, it is the wrong roster and no slip
PROVINCES = {
    "AH": "安徽",
    "BJ": "北京",
    "CQ": "重庆",
    "FJ": "福建",
    "GD": "广东",
    "GS": "甘肃",
    "GX": "广西",
    "GZ": "贵州",
    "HA": "河南",
    "HB": "湖北",
    "HE": "河北",
    "HI": "海南",
    "HK": "香港",
    "HL": "黑龙江",
    "HN": "湖南",
    "JL": "吉林",
    "JS": "江苏",
    "JX": "江西",
    "LN": "辽宁",
    "MO": "澳门",
    "NM": "内蒙古",
    "NX": "宁夏",
    "QH": "青海",
    "SC": "四川",
    "SD": "山东",
    "SH": "上海",
    "SN": "陕西",
    "SX": "山西",
    "TJ": "天津",
    "TW": "台湾",
    "XJ": "新疆",
    "XZ": "西藏",
    "YN": "云南",
    "ZJ": "浙江",
}


@dataclass(frozen=True)
class Player:
    id: str
    name: str
    folders: Mapping[int, Path]  # by day; none for a day that they missed

    @property
    def province(self) -> str:
        """From an ID such as `HL-001`."""
        code, dash, _number = self.id.partition("-")
        return PROVINCES.get(code.upper(), "") if dash else ""


def roster_in(folder: Path) -> Path | None:
    return next((path for path in entries(folder) if ROSTER_NAME.fullmatch(path.name)), None)


def read_names(path: Path) -> dict[str, str]:
    try:
        with path.open("rb") as file:
            people = read_roster(file.read(MAX_ROSTER_BYTES + 1), PLAYER_ID)
    except OSError:
        raise Refused("no_roster", "There is no readable file {path}. Check the name.", path=path) from None
    except Refused as refusal:
        raise Refused(
            refusal.code, "{file}: {why}", file=readable(path.name), why=refusal.sentence(_)
        ) from None
    return {person.login: person.name for person in people}


def match_players(roster: Mapping[str, str], days: Sequence[Day], findings: Findings) -> list[Player]:
    """Everyone with a row or a folder. Nobody is left out for lacking the other."""
    by_folded = {id.casefold(): id for id in roster}
    folders: dict[str, dict[int, Path]] = {id: {} for id in roster}
    for day in days:
        present = {readable(path.name): path for path in subfolders(day.players)}
        of_days = day_folders(day.players).values()
        for name, path in present.items():
            if path not in of_days:
                id = by_folded.get(name.casefold(), name)
                folders.setdefault(name if id in present or name in roster else id, {})[day.number] = path
        for path in filter(is_archive, entries(day.players)):
            sentence = _("{file} is among the players' folders. Unpack it, or it is not graded.")
            findings.warn("packed_player", sentence, file=readable(path.name))

    attended = {number for own in folders.values() for number in own}
    absent = [id for id in roster if not folders[id]]
    worth_guessing = len(absent) * (len(folders) - len(roster)) <= MAX_GUESSES
    for id in folders:
        if roster and id not in roster:
            sentence = _("The folder {id} has no row in the roster. It is graded with no name.")
            if alike := difflib.get_close_matches(id, absent if worth_guessing else [], n=1, cutoff=0.7):
                sentence += " " + _("If it is {alike}'s, rename it.")
            findings.warn("not_in_roster", sentence, id=id, alike="".join(alike))
        for number in sorted(attended - folders[id].keys()):
            sentence = _("{id} has no folder for day {day}, and scores zero on it.")
            findings.warn("no_folder", sentence, id=id, day=number)
    return [Player(id, roster.get(id, ""), folders[id]) for id in sorted(folders, key=natural_key)]
