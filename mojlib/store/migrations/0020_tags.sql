-- The tags that an admin gave a problem, joined by commas. One with no row has its package's.
CREATE TABLE problem_tags (problem_id INTEGER PRIMARY KEY, tags TEXT NOT NULL);
