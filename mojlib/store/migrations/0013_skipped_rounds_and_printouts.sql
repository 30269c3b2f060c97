-- A round that was ended before its start. Until now, that left one of no length.
ALTER TABLE rounds ADD COLUMN skipped BOOLEAN DEFAULT false;
UPDATE rounds SET skipped = true
WHERE duration_seconds = 0
    AND id NOT IN (SELECT round_id FROM submissions JOIN accounts USING (login) WHERE role = 'team')
    AND id NOT IN (SELECT round_id FROM practice_rounds);

ALTER TABLE printouts ADD COLUMN round_id INTEGER;
ALTER TABLE printouts ADD COLUMN taken_by TEXT;
UPDATE printouts SET round_id = coalesce(
    (SELECT arg_min(id, closed_at) FROM rounds WHERE closed_at >= requested_at),
    (SELECT max(id) FROM rounds WHERE state = 'live'),
    (SELECT arg_max(id, closed_at) FROM rounds)
);

ALTER TABLE balloons ADD COLUMN turn INTEGER DEFAULT 0;  -- the order of delivery
