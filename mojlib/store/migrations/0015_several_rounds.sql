-- Each round has its own entrants, rules and window. One stored before this has every team, and the settings' rules.
ALTER TABLE rounds ADD COLUMN homework BOOLEAN DEFAULT false;  -- with no deadline, its duration is infinite
ALTER TABLE rounds ADD COLUMN deadline_at DOUBLE;  -- from which its duration follows, once its start is known
ALTER TABLE rounds ADD COLUMN entry TEXT DEFAULT '{}';  -- JSON: the groups and logins that it is for
ALTER TABLE rounds ADD COLUMN rules TEXT DEFAULT '{}';  -- JSON: those in which it departs from the settings
