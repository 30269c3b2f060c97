-- Whether the result was marked as stale when the vote was cast.
ALTER TABLE votes ADD COLUMN saw_stale BOOLEAN DEFAULT false;
