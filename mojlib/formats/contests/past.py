"""One model of a past contest, whatever file it came from."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from operator import attrgetter

from mojlib.formats.tables.table import clean_cell
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.rules.scoring import Mode, Rounding, Row, Run, TieBreak, standings


@dataclass(frozen=True)
class PastContest:
    name: str
    teams: dict[str, str]  # names, by id
    problems: dict[str, str]  # titles, by label; a title is empty where the format has none
    runs: list[Run]  # in submission order
    mode: Mode = Mode.ICPC
    penalty_minutes: int = 20
    rounding: Rounding = Rounding.PER_PROBLEM
    tie_break: TieBreak = TieBreak.SECOND
    known_by_id: bool = False  # whether its own table gives a team by its id
    hidden_teams: int = 0
    untimely_runs: int = 0
    stray_runs: int = 0

    def standings(self) -> list[Row]:
        scoring = self.mode.rule(self.penalty_minutes, self.rounding, tie_break=self.tie_break)
        return standings(self.teams, self.runs, scoring)

    def notes(self) -> list[str]:
        """What a person must know before trusting its standings."""
        counts = {
            _(
                "Runs with no verdict: {count} of {runs}. They stay pending, so the standings may not be final."
            ): sum(run.verdict is None for run in self.runs),
            _("Hidden teams, left out with their runs: {count}."): self.hidden_teams,
            _("Runs before the start or after the end, left out: {count}."): self.untimely_runs,
            _("Runs of a team or problem that the file does not list, left out: {count}."): self.stray_runs,
        }
        return [note.format(count=count, runs=len(self.runs)) for note, count in counts.items() if count]


def official(whole: PastContest, length_seconds: float | None, hidden: Collection[str] = ()) -> PastContest:
    """The part of a contest that its final table counts. Runs of the same moment keep the order given."""
    if not whole.teams or not whole.problems:
        raise Refused("bad_contest", "This file lists no teams or no problems. Export the whole contest.")
    visible = [run for run in whole.runs if run.team not in hidden]
    listed = [run for run in visible if run.team in whole.teams and run.problem in whole.problems]
    timely = [run for run in listed if 0 <= run.seconds < (length_seconds or math.inf)]
    return replace(
        whole,
        name=clean_cell(whole.name),
        teams={team: clean_cell(name) or team for team, name in whole.teams.items() if team not in hidden},
        problems={label: clean_cell(title) for label, title in whole.problems.items()},
        runs=sorted(timely, key=attrgetter("seconds")),
        hidden_teams=len(hidden),
        untimely_runs=len(listed) - len(timely),
        stray_runs=len(visible) - len(listed),
    )


def unreadable_line(line: int, text: str) -> Refused:
    return Refused(
        "bad_contest",
        "Line {line} cannot be read: “{text}”. Correct it, or export the contest again.",
        line=line,
        text=clean_cell(text[:80]),
    )
