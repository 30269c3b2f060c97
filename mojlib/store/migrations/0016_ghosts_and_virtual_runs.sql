-- A past contest whose teams are on a round's board.
CREATE SEQUENCE ghost_import_ids;
CREATE TABLE ghost_imports (
    id INTEGER PRIMARY KEY DEFAULT nextval('ghost_import_ids'),
    round_id INTEGER NOT NULL,
    from_round INTEGER,  -- if it is one of ours
    name TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of the PastContest
    matches TEXT NOT NULL,  -- JSON: our problems' ids, by its labels
    shown BOOLEAN NOT NULL  -- false while it is a preview
);

-- The closed rounds that a team may sit on its own clock, and those who have.
CREATE TABLE virtual_rounds (round_id INTEGER PRIMARY KEY);
CREATE SEQUENCE virtual_run_ids;
CREATE TABLE virtual_runs (
    id INTEGER PRIMARY KEY DEFAULT nextval('virtual_run_ids'),
    round_id INTEGER NOT NULL,
    login TEXT NOT NULL,
    starts_at DOUBLE NOT NULL,
    ends_at DOUBLE NOT NULL,
    counted BOOLEAN NOT NULL DEFAULT false
);

-- So a submission is of one of three kinds: official, virtual or practice.
ALTER TABLE submissions ALTER practice TYPE TEXT USING if(practice, 'practice', 'official');
ALTER TABLE submissions ALTER practice SET DEFAULT 'official';
ALTER TABLE submissions RENAME practice TO kind;

-- A virtual run replays these. Earlier ones leave out any pause, and so come late rather than early.
ALTER TABLE answers ADD COLUMN contest_seconds DOUBLE DEFAULT 0;
ALTER TABLE news ADD COLUMN contest_seconds DOUBLE DEFAULT 0;
UPDATE answers SET contest_seconds = written_at - r.starts_at
FROM questions q JOIN rounds r ON r.id = q.round_id WHERE q.id = question_id AND r.starts_at IS NOT NULL;
UPDATE news SET contest_seconds = written_at - r.starts_at FROM rounds r WHERE r.id = round_id AND r.starts_at IS NOT NULL;
