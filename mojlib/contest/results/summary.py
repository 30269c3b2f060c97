"""The camp's results in one reading, for exports."""

from mojlib.contest.engine.arguments import Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import ORDER, latest_started_round, round_named, rounds_where
from mojlib.contest.engine.operations import view
from mojlib.contest.people.line_ups import LineUp, line_ups
from mojlib.contest.results.board import Board, official_board
from mojlib.contest.results.standings import CampStandings, CampTotals, TeamProgress
from mojlib.contest.results.upsolving import PracticeRanking, practice_ranking
from mojlib.record import Struct
from mojlib.rules.roles import CHIEFS


class GroupedBoard(Board):
    warmup: bool
    by_group: dict[str, Board]


class GroupedStandings(CampStandings):
    by_group: dict[str, CampStandings]


class RoundLineUps(Struct):
    round: str
    teams: list[LineUp]


class CampResults(Struct):
    name: str
    public: bool
    standings: GroupedStandings
    people: GroupedStandings
    line_ups: list[RoundLineUps]
    ranking: PracticeRanking
    boards: list[GroupedBoard]
    progress: list[TeamProgress]


def _grouped(totals: CampTotals, detailed: bool) -> GroupedStandings:
    whole = totals.table()
    return GroupedStandings(
        whole, by_group={group: totals.table(group) for group in whole.groups if detailed}
    )


@view(CHIEFS, shared=True)
def round_results(tx: Tx, round: Word = "", public: bool = True) -> Board:
    """The `board` of a round, given by name or id. By default, of the latest that has started."""
    round_ = round_named(tx, round) if round else latest_started_round(tx)
    return official_board(tx, round_, public=public)


@view(CHIEFS, shared=True)
def camp_results(tx: Tx, public: bool = True, detailed: bool = False) -> CampResults:
    """The camp's `standings`, those of `people`, the practice `ranking`, `boards` and `line_ups`,
    as the public may see them unless `public` is off.

    Each table comes with those of its `by_group`, and each team with its `progress`, if it is `detailed`.
    """
    totals = CampTotals.of(tx)
    started = [each for each in rounds_where(tx, f"true ORDER BY {ORDER}") if each.has_started(tx.now)]
    boards, standings = [], _grouped(totals, detailed)
    for each in started:
        whole = official_board(tx, each, public=public)
        by_group = {name: official_board(tx, each, name, public=public) for name in whole.groups if detailed}
        boards.append(GroupedBoard(whole, warmup=each.warmup, by_group=by_group))
    return CampResults(
        name=tx.settings.name,
        public=public,
        standings=standings,
        people=_grouped(CampTotals.of(tx, "person"), detailed),
        line_ups=[RoundLineUps(round=each.name, teams=line_ups(tx, each.id)) for each in started],
        ranking=practice_ranking(tx),
        boards=boards,
        progress=[totals.progress(tx, row.login) for row in standings.rows if detailed],
    )
