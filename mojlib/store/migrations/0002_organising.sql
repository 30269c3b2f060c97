ALTER TABLE rounds ADD COLUMN position INTEGER;  -- its place among the rounds; NULL stands for its id

-- An organiser's limits outlive a change of package.
ALTER TABLE problems ADD COLUMN imported_digest TEXT;  -- the package without them; NULL if there are none
ALTER TABLE problems ADD COLUMN chosen_cpu_seconds DOUBLE;
ALTER TABLE problems ADD COLUMN chosen_memory_mib INTEGER;

-- A row with no problem says that the reveal has passed this team. The rows of one step are undone together.
ALTER TABLE revealed ALTER COLUMN problem_id DROP NOT NULL;
ALTER TABLE revealed ADD COLUMN step INTEGER;

-- The latest report of `verify` on a package. New tests or limits make a new digest, so none is ever stale.
CREATE TABLE verifications (
    package_digest TEXT PRIMARY KEY,
    report_digest TEXT NOT NULL,
    verified_at DOUBLE NOT NULL
);
