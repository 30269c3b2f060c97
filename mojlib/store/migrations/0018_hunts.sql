-- How far the weak-test hunt has come on each problem.
CREATE TABLE hunts (
    problem_id INTEGER PRIMARY KEY,
    target TEXT NOT NULL,  -- the package and the latest accepted run
    seconds DOUBLE NOT NULL,  -- spent on that target
    inputs INTEGER NOT NULL  -- tried in all
);

-- Fresh valid inputs on which runs differ from the model solution.
CREATE SEQUENCE counterexample_ids;
CREATE TABLE counterexamples (
    id INTEGER PRIMARY KEY DEFAULT nextval('counterexample_ids'),
    problem_id INTEGER NOT NULL,
    state TEXT NOT NULL,  -- open, added, dismissed; or practice, for one that a student asked for
    found_at DOUBLE NOT NULL,
    basis TEXT NOT NULL,  -- a hash of the jury's programs that vouched for it
    test TEXT NOT NULL,  -- the one that it is modelled on
    command TEXT NOT NULL,
    input_digest TEXT NOT NULL,
    answer_digest TEXT NOT NULL,
    difference_digest TEXT NOT NULL,  -- of the first of its runs
    disputed BOOLEAN NOT NULL,  -- most accepted runs agree against the model solution
    accepted INTEGER NOT NULL,  -- how many runs were tried on it
    failures TEXT NOT NULL  -- JSON: [[run, verdict], ...]
);

-- Students' requests for a small input that breaks a practice run.
CREATE TABLE small_inputs (
    submission_id INTEGER PRIMARY KEY,
    login TEXT NOT NULL,
    waiting BOOLEAN NOT NULL,
    seconds DOUBLE NOT NULL,
    inputs INTEGER NOT NULL,
    counterexample_id INTEGER
);
