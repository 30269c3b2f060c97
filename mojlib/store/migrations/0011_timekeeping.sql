-- One row: when the contest was last known to be open, and in which boot of which machine.
CREATE TABLE last_seen (boot_id TEXT NOT NULL, booted_at DOUBLE NOT NULL, seen_at DOUBLE NOT NULL);

-- A round whose clock was stopped because nobody could tell how much time had passed.
ALTER TABLE rounds ADD COLUMN held_at DOUBLE;
ALTER TABLE rounds ADD COLUMN held_start DOUBLE;  -- the scheduled start of one that had not begun
