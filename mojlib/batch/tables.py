"""Results as rows, each table under its header. Headers are for programs too, so they are not translated."""

from collections.abc import Callable, Iterator, Sequence

from mojlib.batch.outcome import BatchOutcome, tests_with_points
from mojlib.formats.tables.sheets import Cell

Table = Iterator[Sequence[Cell]]


def plain_ranking(results: BatchOutcome) -> Table:
    yield ["rank", "id", "name", *(column.label for column in results.plan.columns), "total"]
    for row in results.standings:
        yield [row.rank, row.player.id, row.player.name, *(mark.score for mark in row.marks), row.total]


def ranking(results: BatchOutcome) -> Table:
    plan = results.plan
    days = [day.number for day in plan.days if len(plan.days) > 1]
    labels = [*(column.label for column in plan.columns), *(f"day{day}" for day in days)]
    yield ["rank", "id", "name", "province", *labels, "total", "if_fixed"]
    for row in results.standings:
        player = row.player
        scores = [*(mark.score for mark in row.marks), *(row.day_totals[day] for day in days)]
        yield [row.rank, player.id, player.name, player.province, *scores, row.total, row.fixed_total]


def explanations(results: BatchOutcome) -> Table:
    yield ["id", "name", "task", "score", "if_fixed", "cause", "explanation"]
    for player, column, mark in results.each_mark():
        if mark.explanation:
            cause = " ".join(slip.code for slip in mark.slips + mark.notes)
            yield [
                player.id,
                player.name,
                column.label,
                mark.score,
                mark.fixed_score,
                cause,
                mark.explanation,
            ]


def tests(results: BatchOutcome) -> Table:
    yield ["id", "task", "test", "verdict", "points", "cpu_seconds", "memory_mib", "message"]
    for player, column, mark in results.each_mark():
        if result := results.result(mark):
            for test, points in tests_with_points(column.task.problem, result):
                used = (round(test.cpu_seconds, 3), round(test.memory_mib, 1))
                yield [player.id, column.label, test.name, test.verdict.value, points, *used, test.message]


def identical(results: BatchOutcome) -> Table:
    yield ["task", "ids"]
    for label, ids in results.identical:
        yield [label, " ".join(ids)]


def findings(results: BatchOutcome) -> Table:
    yield ["level", "code", "finding"]
    for finding in results.plan.findings:
        yield [finding.level.value, finding.code, finding.text]


TABLES: dict[str, Callable[[BatchOutcome], Table]] = {
    table.__name__: table for table in (ranking, explanations, tests, identical, findings)
}
