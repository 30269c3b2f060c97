"""Results as files. They are read through views, so they hold what the public may see unless `jury` is asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from mojlib.dashboards.console import Views
from mojlib.dashboards.markup import STATIC, render
from mojlib.formats.contest_api import ndjson
from mojlib.formats.tables.sheets import Cell, to_csv, to_xlsx
from mojlib.i18n import _
from mojlib.record import Record
from mojlib.rules.refusal import Refused
from mojlib.rules.scoring import Mode

SITE_STYLES = ("1-base.css", "2-layout.css", "3-parts.css", "board.css", "camp.css")

Table = Iterator[list[Cell]]


@dataclass(frozen=True)
class Export:
    view: Views
    round: str = ""  # a name or id
    camp: bool = False  # for a format that holds one table: the camp's, not a round's
    jury: bool = False
    people: bool = False  # likewise: the camp's by person

    def as_file(self, suffix: str) -> bytes:
        writers: dict[str, Callable[[], bytes]] = {
            ".csv": self._csv,
            ".xlsx": self._workbook,
            ".html": self._site,
            ".ndjson": self._event_feed,
        }
        if suffix.lower() not in writers:
            raise Refused(
                "bad_format", "Give a file name that ends in one of: {known}.", known=", ".join(writers)
            )
        if (self.camp or self.people) and (self.round or suffix.lower() == ".ndjson"):
            raise Refused(
                "bad_argument", "This export is of one round, so it cannot be of the whole camp too."
            )
        return writers[suffix.lower()]()

    def _board(self) -> Record:
        board: Record = self.view.round_results(round=self.round, public=not self.jury)
        if board.hidden:
            raise Refused(
                "board_hidden",
                "The scoreboard of {name} is not public yet. For a copy of the jury's, add --jury.",
                name=board.round,
            )
        return board

    def _csv(self) -> bytes:
        if not (self.camp or self.people):
            return to_csv(board_table(self._board()))
        standings = self.view.camp_standings(by="person" if self.people else "team")
        if not standings.rounds:
            raise Refused("no_closed_round", "The camp standings begin when the first round is closed.")
        return to_csv(camp_table(standings))

    def _workbook(self) -> bytes:
        if self.round:
            board = self._board()
            return to_xlsx({board.round: board_table(board)})
        camp = self.view.camp_results(public=not self.jury)
        sheets = [(board.round, board_table(board)) for board in camp.boards if not board.hidden]
        if camp.standings.rounds:
            sheets = [(_("Camp standings"), camp_table(camp.standings)), *sheets]
            sheets.append((_("Problems solved"), ranking_table(camp.ranking)))
        if any(
            member.name != team.name
            for each in camp.line_ups
            for team in each.teams
            for member in team.members
        ):
            sheets += [(_("By person"), camp_table(camp.people))] if camp.people.rounds else []
            sheets.append((_("Line-ups"), line_ups_table(camp.line_ups)))
        titles = [title for title, _rows in sheets]
        named = {
            f"{title} ({index + 1})" if title in titles[:index] else title: rows
            for index, (title, rows) in enumerate(sheets)
        }
        return to_xlsx(named or {_("Scoreboard"): board_table(self._board())})

    def _site(self) -> bytes:
        camp = self.view.camp_results(public=not self.jury, detailed=True)
        if self.round:
            wanted = self._board().round_id
            boards = [board for board in camp.boards if board.round_id == wanted]
            camp = Record(camp, boards=boards, standings=Record(rounds=[]), progress=[])
        styles = Markup("".join((STATIC / "css" / name).read_text("utf-8") for name in SITE_STYLES))
        return render("export/site.html", camp=camp, styles=styles).lstrip().encode()

    def _event_feed(self) -> bytes:
        return ndjson(self.view.clics_events(round=self._board().round_id, public=not self.jury, final=True))


def _who(row: Record) -> list[Cell]:
    return [row.rank, row.login, row.name, row.group]


WHO = ("rank", "team", "name", "group")


def _more_about(rows: Sequence[Record]) -> list[str]:
    """The last columns, which a table has only where some row fills them."""
    names = ("person", "institution", "disqualified", "amended")
    return [name for name in names if any(row.get(name) for row in rows)]


def _cells(row: Record, names: Sequence[str]) -> list[Cell]:
    return ["yes" if row[name] is True else row[name] or None for name in names]


def board_table(board: Record) -> Table:
    """Under ICPC scoring a problem has two columns: the minute at which it was solved, and its rejections."""
    rule = Mode(board.scoring).rule
    parts = {"": "score"} if rule.has_scores else {" minute": "minute", " rejections": "rejections"}
    letters = [problem.letter for problem in board.problems]
    rows = [Record(row, amended=board.amended) for row in board.rows]
    more = _more_about(rows)
    yield [*WHO, *rule.totals, *(letter + part for letter in letters for part in parts), "pending", *more]
    for row in rows:
        cells = [row.cells.get(letter, {}).get(field) for letter in letters for field in parts.values()]
        pending = sum(cell.pending for cell in row.cells.values())
        yield [*_who(row), *(row[total] for total in rule.totals), *cells, pending, *_cells(row, more)]


def camp_table(standings: Record) -> Table:
    more = _more_about(standings.rows)
    yield [*WHO, "total", *(each.name for each in standings.rounds), *more]
    for row in standings.rows:
        yield [*_who(row), row.total, *(day.score for day in row.days), *_cells(row, more)]


def line_ups_table(rounds: Sequence[Record]) -> Table:
    yield ["round", "team", "name", "group", "person", "member"]
    for each in rounds:
        for team in each.teams:
            for member in team.members:
                yield [each.round, team.login, team.name, team.group, member.id, member.name]


def ranking_table(ranking: Record) -> Table:
    yield [*WHO, "total", "solved", "upsolved"]
    for row in ranking.rows:
        yield [*_who(row), row.total, row.solved, row.upsolved]
