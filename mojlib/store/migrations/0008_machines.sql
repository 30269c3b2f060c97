-- What a grading machine was like. Rows never change: a machine that does gets a new one.
CREATE SEQUENCE machine_ids;
CREATE TABLE machines (
    id INTEGER PRIMARY KEY DEFAULT nextval('machine_ids'),
    name TEXT NOT NULL,
    kind TEXT NOT NULL,  -- local, worker, remote
    speed DOUBLE  -- runs of a fixed program in a CPU second
);

-- Where each judging was graded. A remote one has its row from just before it is sent.
CREATE TABLE graded_on (
    judging_id INTEGER PRIMARY KEY,
    machine_id INTEGER NOT NULL,
    compiler TEXT,  -- the version of the run's language on that machine
    remote_id TEXT  -- the submission's id on a remote judge
);

-- Problems that another judge grades. Its address and credentials are kept outside the database.
CREATE TABLE remote_problems (
    problem_id INTEGER PRIMARY KEY,
    judge TEXT NOT NULL,
    remote_problem TEXT NOT NULL
);

CREATE TABLE remote_outages (judge TEXT PRIMARY KEY, message TEXT NOT NULL, since DOUBLE NOT NULL);
