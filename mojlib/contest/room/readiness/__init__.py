"""Go or no-go, from evidence. Each check reads the contest as it is now, so it lapses with its subject."""
