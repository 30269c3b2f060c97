CREATE SEQUENCE rejudge_ids;
CREATE TABLE rejudges (
    id INTEGER PRIMARY KEY DEFAULT nextval('rejudge_ids'),
    round_id INTEGER NOT NULL,
    chief TEXT NOT NULL,
    reason TEXT NOT NULL,
    scope TEXT NOT NULL,  -- JSON: the filters that chose its runs
    state TEXT NOT NULL DEFAULT 'open',  -- open, applied, dropped
    started_at DOUBLE NOT NULL,
    closed_at DOUBLE,
    closed_by TEXT,
    preview_digest TEXT  -- what the preview showed when it was closed
);

-- The judgings that wait to be applied or dropped. A submission has at most one.
CREATE VIEW rejudging AS
SELECT * FROM judgings WHERE rejudge_id IN (SELECT id FROM rejudges WHERE state = 'open');

-- Bad-test alerts that a chief has looked into.
CREATE TABLE cleared_tests (
    problem_id INTEGER NOT NULL,
    test TEXT NOT NULL,
    sign TEXT NOT NULL  -- the alert comes back on a stronger one
);
