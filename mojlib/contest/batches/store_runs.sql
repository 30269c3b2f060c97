-- A day's runs, given as JSON, into their round: graded, and waiting for release. All at once, for speed.

INSERT INTO submissions BY NAME
SELECT
    run.id, r.id AS round_id, p.id AS problem_id, run.login, run.language, run.filename, run.source_digest,
    r.closed_at AS submitted_at, r.duration_seconds AS contest_seconds
FROM (
    SELECT unnest(from_json($2, '[{
        "id": "INTEGER", "letter": "TEXT", "login": "TEXT", "language": "TEXT", "filename": "TEXT",
        "source_digest": "TEXT"
    }]'), recursive := true)
) run
JOIN problems p ON p.letter = run.letter
JOIN rounds r ON r.id = p.round_id
WHERE r.id = $1
ORDER BY run.id;

INSERT INTO judgings BY NAME
SELECT
    run.* RENAME (id AS submission_id), true AS current, 'graded' AS state,
    r.closed_at AS queued_at, r.closed_at AS graded_at
FROM rounds r, (
    SELECT unnest(from_json($2, '[{
        "id": "INTEGER", "package_digest": "TEXT", "result_digest": "TEXT", "verdict": "TEXT", "score": "TEXT",
        "subtask_scores": "TEXT", "cpu_seconds": "DOUBLE", "memory_mib": "DOUBLE", "failed_test": "TEXT",
        "output_digest": "TEXT"
    }]'), recursive := true)
) run
WHERE r.id = $1
ORDER BY run.id;

INSERT INTO reviews BY NAME
SELECT s.id AS submission_id, j.id AS judging_id, 'waiting' AS state
FROM submissions s JOIN judgings j ON j.submission_id = s.id
WHERE s.round_id = $1 AND s.kind = 'official' AND s.id NOT IN (SELECT submission_id FROM reviews)
ORDER BY s.id;
