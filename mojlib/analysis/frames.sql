-- A snapshot's tables, in the schema `stored`, joined into the frames of a Camp.

CREATE MACRO exact(fraction) AS
    split_part(fraction, '/', 1)::DOUBLE / coalesce(try_cast(split_part(fraction, '/', 2) AS DOUBLE), 1);

CREATE TABLE runs AS
SELECT s.*, s.round_id AS round, p.letter AS problem
FROM stored.submissions s JOIN stored.problems p ON p.id = s.problem_id;

CREATE VIEW accounts AS SELECT * FROM stored.accounts ORDER BY login;

CREATE VIEW rounds AS
SELECT id, name, warmup, state, starts_at, duration_seconds / 60 AS minutes FROM stored.rounds ORDER BY id;

CREATE VIEW problems AS
SELECT id, round_id AS round, letter, name, title, colour, exact(points) AS points
FROM stored.problems ORDER BY round_id, length(letter), letter;

-- `graded_at` and `released_at` are the first ones, which a rejudge leaves as they were.
CREATE VIEW submissions AS
SELECT
    s.id, round, problem, problem_id, login, language, submitted_at, contest_seconds / 60 AS minute, late, practice,
    j.verdict AS machine, s.verdict, s.penalty, exact(s.score) AS score, cpu_seconds, memory_mib, failed_test,
    graded.graded_at, released_at
FROM runs s
JOIN stored.judgings j ON j.submission_id = s.id AND j.current
JOIN (SELECT submission_id, min(graded_at) AS graded_at FROM stored.judgings GROUP BY ALL) graded
    ON graded.submission_id = s.id
LEFT JOIN (SELECT submission_id, min(released_at) AS released_at FROM stored.releases GROUP BY ALL) first
    ON first.submission_id = s.id
ORDER BY s.id;

CREATE TABLE reviews AS
SELECT
    r.id, s.id AS submission, round, problem, problem_id, language, contest_seconds / 60 AS minute, practice,
    r.state, r.reason, r.id IN (SELECT review_id FROM stored.draws) AS drawn, conflict_at IS NOT NULL AS conflict,
    j.verdict AS machine, last.verdict AS final, last.penalty AS final_penalty, last.how, last.chief,
    opened_at, closed_at
FROM stored.reviews r
JOIN runs s ON s.id = r.submission_id
JOIN stored.judgings j ON j.id = r.judging_id
LEFT JOIN (SELECT * FROM stored.releases WHERE id IN (SELECT max(id) FROM stored.releases GROUP BY review_id)) last
    ON last.review_id = r.id
ORDER BY r.id;

CREATE VIEW votes AS
SELECT
    submission, judge, v.verdict, v.penalty, v.label, r.id AS review, round, problem, problem_id, language, minute,
    machine, final, final_penalty, how, chief, conflict, voted_at - claimed_at AS seconds, voted_at
FROM stored.votes v JOIN reviews r ON r.id = v.review_id
ORDER BY v.id;

CREATE VIEW claims AS
SELECT s.id AS submission, judge, ending, review_id AS review, round, claimed_at, ended_at
FROM stored.claims c JOIN runs s ON s.id = c.submission_id
ORDER BY c.id;

CREATE VIEW releases AS
SELECT s.id AS submission, r.verdict, exact(r.score) AS score, how, chief, reason, review_id AS review, round, released_at
FROM stored.releases r JOIN runs s ON s.id = r.submission_id
ORDER BY r.id;

CREATE VIEW drill_answers AS
SELECT
    c.submission_id AS submission, judge, a.verdict, c.id AS review, d.id AS drill, d.name, mode, shown, expected,
    answered_at
FROM stored.drill_answers a JOIN stored.drill_cases c ON c.id = a.case_id JOIN stored.drills d ON d.id = c.drill_id
ORDER BY c.id, judge;
