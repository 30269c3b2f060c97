"""Which problem of a round each problem of a past contest is."""

import re
import unicodedata
from collections.abc import Collection, Mapping


def match_problems(theirs: Mapping[str, str], ours: Mapping[str, Collection[str]]) -> dict[str, str]:
    """Our letters by their labels, given their titles and all that each of ours is called.

    Titles decide. The rest go by letter, unless the titles show that the problems were put in another order.
    """
    matched: dict[str, str] = {}
    for label, title in theirs.items():
        alike = [letter for letter, names in ours.items() if same_title(label, title, names)]
        if free := [letter for letter in alike if letter not in matched.values()]:
            matched[label] = label if label in free else free[0]
    if all(label.upper() == letter for label, letter in matched.items()):
        return {label: label.upper() for label in theirs if label.upper() in ours}
    return matched


def same_title(label: str, title: str, names: Collection[str]) -> bool:
    """PC² writes the label before a title, and a file made for Gym often has the label in its place."""
    bare = _folded(re.sub(rf"^{re.escape(label)}\s*[:.-]\s+", "", title))
    return bare not in ("", _folded(label)) and bare in map(_folded, names)


def _folded(title: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", title))).casefold()
