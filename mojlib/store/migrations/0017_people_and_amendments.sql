ALTER TABLE accounts ADD COLUMN seat TEXT DEFAULT '';
ALTER TABLE accounts ADD COLUMN institution TEXT DEFAULT '';
ALTER TABLE accounts ADD COLUMN details TEXT DEFAULT '{}';  -- JSON: the roster's other cells, by heading

CREATE SEQUENCE person_ids;
CREATE TABLE persons (
    id INTEGER PRIMARY KEY DEFAULT nextval('person_ids'),
    name TEXT NOT NULL,
    team TEXT,  -- the login of their latest team
    own_login TEXT  -- their team of one, for as long as it has no members
);

-- All of a closed round's. For any other round, only those that differ from the latest.
CREATE TABLE line_ups (round_id INTEGER NOT NULL, person_id INTEGER NOT NULL, login TEXT);

-- Until now, no team had members.
INSERT INTO persons (name, own_login) SELECT name, login FROM accounts WHERE role = 'team' ORDER BY login;
INSERT INTO line_ups SELECT r.id, p.id, own_login FROM rounds r, persons p WHERE r.state = 'closed';

-- Append-only.
CREATE SEQUENCE amendment_ids;
CREATE TABLE amendments (
    id INTEGER PRIMARY KEY DEFAULT nextval('amendment_ids'),
    round_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,  -- a login, a problem's letter, or the id of a run or a rejudge
    was TEXT NOT NULL,
    became TEXT NOT NULL,
    reason TEXT NOT NULL,
    author TEXT NOT NULL,
    made_at DOUBLE NOT NULL,
    after_close BOOLEAN NOT NULL
);

CREATE TABLE disqualifications (round_id INTEGER NOT NULL, login TEXT NOT NULL);
CREATE TABLE uncounted_rounds (round_id INTEGER NOT NULL);

-- What the round's own runs are graded by, where practice has had a new package since.
ALTER TABLE problems ADD COLUMN official_digest TEXT;

-- Until now the camp took an account's latest group and guest mark for every round. Those standings stand.
CREATE TABLE camp_marks (
    round_id INTEGER NOT NULL,
    login TEXT NOT NULL,
    team_group TEXT NOT NULL,
    guest BOOLEAN NOT NULL
);
INSERT INTO camp_marks
SELECT id, login, team_group, guest AND (entrant->>'guest')::BOOLEAN
FROM (SELECT id, unnest(from_json(final_entrants, '["JSON"]')) AS entrant FROM rounds WHERE state = 'closed')
JOIN accounts ON login = (entrant->>'login')
WHERE team_group != (entrant->>'group') OR (NOT guest AND (entrant->>'guest')::BOOLEAN);
