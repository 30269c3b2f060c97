-- The lot that decides whether a run that could skip the judges is sampled. It is drawn once.
CREATE TABLE draws (review_id INTEGER PRIMARY KEY, draw DOUBLE NOT NULL);

-- Drills are apart from reviews, claims and votes, so that no figure of the contest can count them.
CREATE SEQUENCE drill_ids;
CREATE TABLE drills (
    id INTEGER PRIMARY KEY DEFAULT nextval('drill_ids'),
    name TEXT NOT NULL,
    sent_by TEXT NOT NULL,
    sent_at DOUBLE NOT NULL,
    closed_at DOUBLE
);

CREATE SEQUENCE drill_case_ids;
CREATE TABLE drill_cases (
    id INTEGER PRIMARY KEY DEFAULT nextval('drill_case_ids'),
    drill_id INTEGER NOT NULL,
    submission_id INTEGER NOT NULL,
    judging_id INTEGER NOT NULL,
    mode TEXT NOT NULL,  -- shown, hidden, wrong
    shown TEXT,  -- the reference verdict that judges are given
    expected TEXT NOT NULL
);

CREATE TABLE drill_answers (
    case_id INTEGER NOT NULL,
    judge TEXT NOT NULL,
    verdict TEXT NOT NULL,
    answered_at DOUBLE NOT NULL
);
