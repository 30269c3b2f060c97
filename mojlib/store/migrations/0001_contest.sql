-- Times are seconds since the epoch; scores are exact fractions as text; a `digest` names a stored file.
-- There are no foreign keys: in DuckDB they break updates, migrations and backups.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);  -- JSON; an absent key has its default

CREATE TABLE accounts (
    login TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    locale TEXT,
    guest BOOLEAN NOT NULL DEFAULT false,
    removed BOOLEAN NOT NULL DEFAULT false,
    team_group TEXT NOT NULL DEFAULT '',
    last_login_at DOUBLE
);

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,  -- the hash of the token
    login TEXT NOT NULL,
    locale TEXT NOT NULL,  -- the browser's, for an account that has chosen none
    expires_at DOUBLE NOT NULL
);

CREATE SEQUENCE round_ids;
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY DEFAULT nextval('round_ids'),
    name TEXT NOT NULL,
    warmup BOOLEAN NOT NULL DEFAULT false,
    state TEXT NOT NULL,  -- planned, live, closed
    starts_at DOUBLE,
    duration_seconds DOUBLE NOT NULL,
    paused_at DOUBLE,
    paused_seconds DOUBLE NOT NULL DEFAULT 0,
    freeze_pinned_seconds DOUBLE,
    thawed BOOLEAN NOT NULL DEFAULT false,
    closed_at DOUBLE,
    final_settings TEXT,  -- JSON: the settings under which it closed
    final_entrants TEXT  -- JSON: the teams on its board when it closed
);

CREATE TABLE extra_time (round_id INTEGER NOT NULL, login TEXT NOT NULL, seconds DOUBLE NOT NULL);

CREATE SEQUENCE problem_ids;
CREATE TABLE problems (
    id INTEGER PRIMARY KEY DEFAULT nextval('problem_ids'),
    round_id INTEGER NOT NULL,
    letter TEXT NOT NULL,
    name TEXT NOT NULL,
    title TEXT NOT NULL,
    colour TEXT NOT NULL,
    points TEXT NOT NULL,
    package_digest TEXT NOT NULL,  -- the Problem: tests, limits, checker, statements
    held BOOLEAN NOT NULL DEFAULT false
);

CREATE SEQUENCE submission_ids;
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY DEFAULT nextval('submission_ids'),
    round_id INTEGER NOT NULL,
    problem_id INTEGER NOT NULL,
    login TEXT NOT NULL,
    language TEXT NOT NULL,
    filename TEXT NOT NULL,
    source_digest TEXT NOT NULL,
    submitted_at DOUBLE NOT NULL,
    contest_seconds DOUBLE NOT NULL,
    late BOOLEAN NOT NULL DEFAULT false,
    practice BOOLEAN NOT NULL DEFAULT false,
    -- The latest release, repeated here so that a board needs no join.
    verdict TEXT,
    label TEXT,
    penalty BOOLEAN,
    score TEXT,
    subtask_scores TEXT  -- separated by blanks
);

CREATE SEQUENCE judging_ids;
CREATE TABLE judgings (
    id INTEGER PRIMARY KEY DEFAULT nextval('judging_ids'),
    submission_id INTEGER NOT NULL,
    rejudge_id INTEGER,  -- NULL on a submission's first judging
    current BOOLEAN NOT NULL,  -- true of exactly one judging of each submission
    state TEXT NOT NULL DEFAULT 'queued',  -- queued, graded, cancelled
    failures INTEGER NOT NULL DEFAULT 0,
    queued_at DOUBLE NOT NULL,
    graded_at DOUBLE,
    package_digest TEXT,  -- what it was graded against
    result_digest TEXT,
    verdict TEXT,
    score TEXT,
    subtask_scores TEXT,
    cpu_seconds DOUBLE,
    memory_mib DOUBLE,
    failed_test TEXT,
    output_digest TEXT  -- of the failed test; not a stored file
);

-- One machine result on its way to the team. A rejudge that changes nothing moves it to the new judging.
CREATE SEQUENCE review_ids;
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY DEFAULT nextval('review_ids'),
    submission_id INTEGER NOT NULL,
    judging_id INTEGER NOT NULL,
    state TEXT NOT NULL,  -- waiting (a late run, or a held problem), open, released, superseded
    reason TEXT,  -- why people must look at it
    opened_at DOUBLE,  -- NULL if it never reached the queue
    conflict_at DOUBLE,
    closed_at DOUBLE
);

CREATE SEQUENCE claim_ids;
CREATE TABLE claims (
    id INTEGER PRIMARY KEY DEFAULT nextval('claim_ids'),
    review_id INTEGER NOT NULL,
    submission_id INTEGER NOT NULL,
    judge TEXT NOT NULL,
    claimed_at DOUBLE NOT NULL,
    expires_at DOUBLE NOT NULL,
    ended_at DOUBLE,
    ending TEXT  -- voted, gave_up, expired, released, conflict, not_needed
);

CREATE SEQUENCE vote_ids;
CREATE TABLE votes (
    id INTEGER PRIMARY KEY DEFAULT nextval('vote_ids'),
    review_id INTEGER NOT NULL,
    judging_id INTEGER NOT NULL,
    judge TEXT NOT NULL,
    label TEXT NOT NULL,
    verdict TEXT NOT NULL,
    penalty BOOLEAN NOT NULL,
    claimed_at DOUBLE NOT NULL,
    voted_at DOUBLE NOT NULL
);

CREATE SEQUENCE release_ids;
CREATE TABLE releases (
    id INTEGER PRIMARY KEY DEFAULT nextval('release_ids'),
    submission_id INTEGER NOT NULL,
    review_id INTEGER NOT NULL,
    how TEXT NOT NULL,  -- machine, votes, ruling, correction
    chief TEXT,
    reason TEXT NOT NULL,
    label TEXT NOT NULL,
    verdict TEXT NOT NULL,
    penalty BOOLEAN NOT NULL,
    score TEXT NOT NULL,
    released_at DOUBLE NOT NULL
);

-- Append-only. The order of things is `id`, never the time.
CREATE SEQUENCE event_ids;
CREATE TABLE events (
    id BIGINT NOT NULL DEFAULT nextval('event_ids'),
    logged_at DOUBLE NOT NULL,
    actor TEXT NOT NULL,  -- empty for the daemon itself
    kind TEXT NOT NULL,
    submission_id INTEGER,
    details TEXT NOT NULL  -- JSON
);

-- The frozen cells of the board that the reveal has opened so far, in order.
CREATE TABLE revealed (round_id INTEGER NOT NULL, login TEXT NOT NULL, problem_id INTEGER NOT NULL);
