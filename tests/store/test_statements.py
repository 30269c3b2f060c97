import pytest

from mojlib.store.statements import Schema

SCHEMA = Schema(
    {"votes": ["id", "judge", "label"], "claims": ["id", "judge"], "news": ["text"]},
    {"both_": "CREATE VIEW both_ AS SELECT * FROM votes JOIN claims USING (id);"},
)
VOTES, CLAIMS = ("votes",), ("claims",)
BY_A = {("votes", None), ("votes", "judge", "a")}


@pytest.mark.parametrize(
    ("query", "topics"),
    [
        ("SELECT 'claims' AS news FROM Votes -- claims", {VOTES}),
        ("SELECT * FROM both_ WHERE judge = ?", {VOTES, CLAIMS}),
        ("SELECT * FROM votes WHERE judge = ? AND label = ?", BY_A),
        ("SELECT * FROM votes WHERE label = $2 AND judge = $1", BY_A),
        ("SELECT * FROM votes WHERE judge IN (?, ?)", BY_A | {("votes", "judge", "b")}),
        ("SELECT * FROM votes WHERE judge = ? OR label = ?", {VOTES}),
        ("SELECT * FROM votes WHERE NOT judge = ?", {VOTES}),
        ("SELECT * FROM votes WHERE judge = ? AND id = (SELECT max(id) FROM votes)", BY_A | {VOTES}),
        ("SELECT * FROM claims WHERE EXISTS (FROM news WHERE judge = ?)", {CLAIMS, ("news",)}),
    ],
)
def test_what_a_query_reads(query, topics):
    statement = SCHEMA.statement(query)
    assert (statement.topics(["a", "b"]), statement.writes) == (topics, set())


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("INSERT OR REPLACE INTO votes(id) SELECT id FROM claims", {"votes"}),
        ("/* news, né */ UPDATE \"votes\" SET label = 'a; b' FROM claims", {"votes"}),
        ("WITH old AS (FROM claims) DELETE FROM votes USING old", {"claims", "votes"}),
        ("DELETE FROM votes; DELETE FROM news", {"votes", "claims", "news"}),
    ],
)
def test_what_a_statement_may_write(text, tables):
    assert SCHEMA.statement(text).writes == tables
