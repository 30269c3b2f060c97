-- A round's part in the camp. One with no row is shut to practice and has the weight 1.
CREATE TABLE practice_rounds (round_id INTEGER PRIMARY KEY);
CREATE TABLE round_weights (round_id INTEGER PRIMARY KEY, weight DOUBLE NOT NULL);

-- Those handed out. Which are due follows from the public board, so none is stored before that.
CREATE TABLE balloons (
    problem_id INTEGER NOT NULL,
    login TEXT NOT NULL,
    contest_seconds DOUBLE NOT NULL,  -- of the run that earned it
    delivered_by TEXT NOT NULL
);

CREATE SEQUENCE printout_ids;
CREATE TABLE printouts (
    id INTEGER PRIMARY KEY DEFAULT nextval('printout_ids'),
    login TEXT NOT NULL,
    filename TEXT NOT NULL,
    text_digest TEXT NOT NULL,
    pages INTEGER NOT NULL,
    requested_at DOUBLE NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting'  -- waiting, delivered, declined, cancelled
);

-- The latest comparison of a round's sources.
CREATE TABLE comparisons (
    round_id INTEGER PRIMARY KEY,
    report_digest TEXT NOT NULL,
    last_submission_id INTEGER NOT NULL,
    compared_at DOUBLE NOT NULL
);
