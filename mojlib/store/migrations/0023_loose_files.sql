-- Loose files that are yet to become a problem.
CREATE SEQUENCE problem_draft_ids;
CREATE TABLE problem_drafts (
    id INTEGER PRIMARY KEY DEFAULT nextval('problem_draft_ids'),
    name TEXT NOT NULL
);
CREATE TABLE draft_files (
    draft_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,
    size_bytes BIGINT NOT NULL,
    beginning TEXT NOT NULL,
    use TEXT NOT NULL,
    test TEXT NOT NULL
);

-- The testlib.h for programs that come without one. There is at most one row.
CREATE TABLE testlib (digest TEXT NOT NULL);
