-- What the contest's dashboards/ held when it was last looked at for a backup.
CREATE TABLE dashboard_files (path TEXT NOT NULL, version TEXT NOT NULL, digest TEXT NOT NULL);
