-- Deals the runs of a closed round 1 out to `days` closed rounds, each open for practice. A tenth become practice.
CREATE TEMP TABLE later AS SELECT n AS day, n - 1 AS before FROM range(2, getvariable('days') + 1) AS numbers(n);
SET VARIABLE problems = (SELECT count(*) FROM problems);

INSERT INTO rounds BY NAME SELECT rounds.* EXCLUDE (id, name), 'Day ' || day AS name FROM rounds, later ORDER BY day;
INSERT INTO problems BY NAME
SELECT problems.* EXCLUDE (id, round_id), day AS round_id FROM problems, later ORDER BY day, id;
INSERT INTO line_ups BY NAME SELECT line_ups.* EXCLUDE (round_id), day AS round_id FROM line_ups, later;
INSERT INTO practice_rounds SELECT id FROM rounds;
INSERT INTO problem_tags SELECT id, 'topic ' || id % 8 FROM problems;

UPDATE submissions SET
    round_id = 1 + id % getvariable('days'),
    problem_id = problem_id + id % getvariable('days') * getvariable('problems'),
    kind = if(hash(id) % 10 = 0, 'practice', 'official');
