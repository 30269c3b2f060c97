-- Where logins are used. A session from before this knows neither where nor when.
ALTER TABLE sessions ADD COLUMN address TEXT;
ALTER TABLE sessions ADD COLUMN started_at DOUBLE;
ALTER TABLE sessions ADD COLUMN used_at DOUBLE;

CREATE TABLE known_browsers (
    login TEXT NOT NULL,
    browser TEXT NOT NULL,  -- the hash of its cookie
    logged_in_at DOUBLE NOT NULL
);

-- The addresses at which a team was seen while a round ran. The lowest id is its first machine.
CREATE SEQUENCE team_machine_ids;
CREATE TABLE team_machines (
    id INTEGER PRIMARY KEY DEFAULT nextval('team_machine_ids'),
    round_id INTEGER NOT NULL,
    login TEXT NOT NULL,
    address TEXT NOT NULL,
    first_seen_at DOUBLE NOT NULL
);
