-- What has no round is the camp's own.
ALTER TABLE questions ALTER COLUMN round_id DROP NOT NULL;
ALTER TABLE news ALTER COLUMN round_id DROP NOT NULL;

CREATE SEQUENCE round_file_ids;
CREATE TABLE round_files (
    id INTEGER PRIMARY KEY DEFAULT nextval('round_file_ids'),
    round_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    editorial BOOLEAN NOT NULL,
    shown TEXT NOT NULL,  -- start, end or never
    added_at DOUBLE NOT NULL
);

-- From when teams read the solution texts of a round's packages. With no row, they never do.
CREATE TABLE editorials (round_id INTEGER PRIMARY KEY, shown TEXT NOT NULL);

-- The rounds whose accepted sources teams may read while practice is open.
CREATE TABLE shared_sources (round_id INTEGER PRIMARY KEY);
