-- Clarifications, news and documents. What has a round_id is archived with its round.

CREATE SEQUENCE question_ids;
CREATE TABLE questions (
    id INTEGER PRIMARY KEY DEFAULT nextval('question_ids'),
    round_id INTEGER NOT NULL,
    login TEXT NOT NULL,  -- who asked; it is shown to nobody
    problem_id INTEGER,  -- NULL for a general question
    text TEXT NOT NULL,
    asked_at DOUBLE NOT NULL,
    holder TEXT,  -- who reserved it last
    reserved_until DOUBLE
);

-- An edit of an answer or of news is a new revision, which nobody has read yet.
CREATE SEQUENCE revision_ids;
CREATE TABLE answers (
    revision INTEGER PRIMARY KEY DEFAULT nextval('revision_ids'),
    question_id INTEGER NOT NULL,
    canned TEXT NOT NULL,
    text TEXT NOT NULL,
    public BOOLEAN NOT NULL,
    wording TEXT NOT NULL,  -- the question as other teams read it; empty for as it was asked
    author TEXT NOT NULL,
    written_at DOUBLE NOT NULL
);

CREATE SEQUENCE news_ids;
CREATE TABLE news (
    id INTEGER NOT NULL DEFAULT nextval('news_ids'),
    revision INTEGER PRIMARY KEY DEFAULT nextval('revision_ids'),
    round_id INTEGER NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    withdrawn BOOLEAN NOT NULL DEFAULT false,
    author TEXT NOT NULL,
    written_at DOUBLE NOT NULL
);

CREATE TABLE read_marks (login TEXT NOT NULL, revision INTEGER NOT NULL, PRIMARY KEY (login, revision));

-- Every edition is kept. At most one of each round and kind is published.
CREATE SEQUENCE document_ids;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY DEFAULT nextval('document_ids'),
    round_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    language TEXT NOT NULL,
    uploaded BOOLEAN NOT NULL,
    digest TEXT NOT NULL,
    pages INTEGER NOT NULL,
    facts TEXT NOT NULL,  -- JSON: a fingerprint of each thing that it states
    made_at DOUBLE NOT NULL,
    published_at DOUBLE
);

-- These outlive rounds. `name` is "<kind>.<language>" for a template, or "cover" for an uploaded cover.
CREATE TABLE document_sources (name TEXT PRIMARY KEY, digest TEXT NOT NULL);
