-- What a team was when it began its virtual run, which a later change of its account leaves alone.
ALTER TABLE virtual_runs ADD COLUMN team_group TEXT DEFAULT '';
ALTER TABLE virtual_runs ADD COLUMN guest BOOLEAN DEFAULT false;
