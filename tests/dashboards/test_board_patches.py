"""What an open scoreboard is sent when it changes."""

import re
from collections import UserList

from mojlib.dashboards.markup import STATIC
from mojlib.dashboards.regions import SharedRegions, patch


def test_a_team_that_is_overtaken_is_sent_only_its_rank(table):
    table.chief.decide(table.run("AC", "t1", "A"), "AC")
    before = table.screen(table.t3, "team", "tab=board")
    for problem in "AB":
        table.chief.decide(table.run("AC", "t2", problem), "AC")
    after = table.screen(table.t3, "team", "tab=board")
    sent = "".join(piece for piece in patch(before, after) if isinstance(piece, str))
    assert ("Name of t1" in sent, "Name of t2" in sent) == (False, True)
    [results] = [line for line in after.split("\n") if "Name of t2" in line]
    assert results.count("<td") == 5


def test_the_script_finds_the_rows_that_it_need_not_parse_again(table):
    [pattern] = re.findall(r"LONE_ROW = /(.*)/gs", (STATIC / "js/morph.js").read_text())
    assert re.findall(pattern, table.screen(table.t3, "team", "tab=board"), re.S) == [
        "team-t1",
        "team-t2",
        "team-t3",
    ]


def test_a_board_is_compared_with_an_older_one_for_the_first_page_alone():
    class Board(UserList):
        def __eq__(self, other):
            compared.append(other)
            return super().__eq__(other)

    def look(board, own):
        return shared.drawn("board", lambda read: str(read("board", {})), lambda *_view: board, own)

    shared, compared, pages = SharedRegions(), [], [None] * 10
    for board in (Board([1]), Board([2]), Board([2]), Board([3])):
        compared.clear()
        pages = [look(board, look(board, own)) for own in pages]
        assert {page.html for page in pages} == {str(board)}
        assert len(compared) <= 2
