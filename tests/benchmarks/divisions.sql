-- Moves every other team, with its runs, to a second live round that has the same clock and packages.
UPDATE accounts SET team_group = if(login[5:]::INTEGER % 2 = 0, 'Even', 'Odd') WHERE role = 'team';
UPDATE rounds SET entry = '{"groups": ["Even"]}';

INSERT INTO rounds BY NAME
SELECT 'Round 2' AS name, state, starts_at, duration_seconds, '{"groups": ["Odd"]}' AS entry FROM rounds;

INSERT INTO problems BY NAME SELECT * EXCLUDE (id, round_id), 2 AS round_id FROM problems ORDER BY id;

UPDATE submissions SET round_id = 2, problem_id = problem_id + (SELECT count(*) FROM problems WHERE round_id = 1)
WHERE login IN (SELECT login FROM accounts WHERE team_group = 'Odd');
