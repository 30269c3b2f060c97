-- Fills the live round with `runs` released submissions, each with two claims and two votes.
CREATE TEMP TABLE made AS
SELECT
    nextval('submission_ids') AS id,
    'team' || hash(i) % getvariable('teams') AS login,
    1 + hash(i, 1) % (SELECT count(*) FROM problems) AS problem_id,
    ['AC', 'WA', 'WA', 'WA', 'WA', 'TLE', 'TLE', 'RE', 'WA', 'CE'][(1 + hash(i, 2) % 10)::INTEGER] AS verdict,
    (SELECT starts_at FROM rounds) + i * 14400 / getvariable('runs') AS moment
FROM range(getvariable('runs')) AS numbers(i);

INSERT INTO submissions BY NAME
SELECT id, 1 AS round_id, problem_id, login, 'python' AS language, 'a.py' AS filename,
    getvariable('source') AS source_digest, moment AS submitted_at,
    moment - (SELECT starts_at FROM rounds) AS contest_seconds,
    verdict, verdict AS label, verdict NOT IN ('AC', 'CE') AS penalty, if(verdict = 'AC', '100', '0') AS score
FROM made ORDER BY id;

INSERT INTO judgings BY NAME
SELECT id AS submission_id, true AS current, 'graded' AS state, moment AS queued_at, moment + 1 AS graded_at,
    getvariable('result') AS result_digest, verdict, if(verdict = 'AC', '100', '0') AS score,
    0.01 AS cpu_seconds, 8 AS memory_mib, (SELECT package_digest FROM problems WHERE id = problem_id) AS package_digest
FROM made ORDER BY id;

INSERT INTO reviews BY NAME
SELECT id AS submission_id, id AS judging_id, 'released' AS state, 'matrix' AS reason,
    moment + 1 AS opened_at, moment + 30 AS closed_at
FROM made ORDER BY id;

INSERT INTO claims BY NAME
SELECT id AS review_id, id AS submission_id, 'judge' || (id + seat) % 10 || '.judge' AS judge,
    moment + 2 AS claimed_at, moment + 302 AS expires_at, moment + 30 AS ended_at, 'voted' AS ending
FROM made, range(2) AS seats(seat) ORDER BY id;

INSERT INTO votes BY NAME
SELECT review_id, review_id AS judging_id, judge, label, verdict, penalty, claimed_at, ended_at AS voted_at
FROM claims JOIN submissions s ON s.id = submission_id ORDER BY review_id;

INSERT INTO releases BY NAME
SELECT id AS submission_id, id AS review_id, 'votes' AS how, '' AS reason, label, verdict, penalty, score,
    submitted_at + 30 AS released_at
FROM submissions ORDER BY id;

INSERT INTO events BY NAME
SELECT moment AS logged_at, login AS actor, kind, id AS submission_id,
    '{"judging": 1, "verdict": "WA", "label": "WA", "how": "votes", "score": "0"}' AS details
FROM made, unnest(['submit', 'graded', 'claim', 'claim', 'vote', 'vote', 'release']) AS kinds(kind) ORDER BY id;
