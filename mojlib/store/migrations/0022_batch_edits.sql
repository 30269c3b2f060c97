-- What an admin has changed on top of a batch's folder. One that is undone stays on record.
CREATE SEQUENCE batch_edit_ids;
CREATE TABLE batch_edits (
    id INTEGER PRIMARY KEY DEFAULT nextval('batch_edit_ids'),
    batch_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    day INTEGER NOT NULL,
    task TEXT NOT NULL,
    player TEXT NOT NULL,
    details TEXT NOT NULL,  -- JSON: the edit's values
    path TEXT NOT NULL,  -- a folder on the daemon's machine, or the name of the stored file
    file_digest TEXT NOT NULL,
    reason TEXT NOT NULL,
    author TEXT NOT NULL,
    made_at DOUBLE NOT NULL,
    undone BOOLEAN NOT NULL DEFAULT false
);

ALTER TABLE batches ADD COLUMN work_digest TEXT DEFAULT '';  -- a zip of each player's sources and tests

-- The batch's summary whose scores the round has.
ALTER TABLE batch_rounds ADD COLUMN summary_digest TEXT;
UPDATE batch_rounds SET summary_digest = b.summary_digest FROM batches b WHERE b.id = batch_id;
