-- Evidence for readiness that the contest's other tables do not hold.

-- The first time in each round that a judge had a run's log and source on the screen.
CREATE TABLE openings (round_id INTEGER NOT NULL, judge TEXT NOT NULL, opened_at DOUBLE NOT NULL);

CREATE SEQUENCE alarm_drill_ids;
CREATE TABLE alarm_drills (
    id INTEGER PRIMARY KEY DEFAULT nextval('alarm_drill_ids'),
    sounded_at DOUBLE NOT NULL,
    chief TEXT,
    session TEXT,  -- stands for the browser in which it was heard
    acknowledged_at DOUBLE,
    heard BOOLEAN
);

-- The latest self-test of each language, and the latest canary.
CREATE TABLE probes (
    name TEXT PRIMARY KEY,
    subject TEXT NOT NULL,  -- a fingerprint of what was tried; the result lapses when that changes
    complaint TEXT NOT NULL,  -- empty if it passed
    seconds DOUBLE NOT NULL,
    probed_at DOUBLE NOT NULL
);
