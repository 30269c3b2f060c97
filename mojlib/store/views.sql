-- The joins that several queries share. They hold no data, and are made anew each time the database opens.
-- `runs` and `unreleased` are declared in runs.py.

-- The runs on which people went against the machine: in the verdict that stands, or on the way to the next one.
CREATE OR REPLACE VIEW overruled AS
SELECT x.submission_id
FROM releases x
JOIN reviews r ON r.id = x.review_id
JOIN judgings j ON j.id = r.judging_id
WHERE x.id IN (SELECT max(id) FROM releases GROUP BY submission_id) AND x.how != 'machine' AND j.verdict != 'JE'
    AND (x.verdict, x.penalty, x.score) != (j.verdict, j.verdict NOT IN ('AC', 'CE'), j.score)
UNION
SELECT u.id
FROM unreleased u
LEFT JOIN votes v USING (review_id)
WHERE u.reason = 'overruled' OR (v.verdict, v.penalty) != (u.machine, u.machine NOT IN ('AC', 'CE')) AND v.id IS NOT NULL;
