-- A folder that an admin has given for batch grading. Progress is not stored: grading it again resumes.
CREATE SEQUENCE batch_ids;
CREATE TABLE batches (
    id INTEGER PRIMARY KEY DEFAULT nextval('batch_ids'),
    request TEXT NOT NULL,  -- JSON: the folder or stored zip, the roster and the options
    title TEXT NOT NULL,
    added_at DOUBLE NOT NULL,
    graded_at DOUBLE,
    failure TEXT NOT NULL DEFAULT '',  -- why the last grading did not finish
    summary_digest TEXT NOT NULL,  -- what the panel shows: the set-up, and the results once there are some
    downloads TEXT NOT NULL DEFAULT '{}'  -- JSON: digests by file name
);

-- The round that a batch's day counts as.
CREATE TABLE batch_rounds (batch_id INTEGER NOT NULL, day INTEGER NOT NULL, round_id INTEGER NOT NULL);
