"""The process that runs Voilà. Only the daemon can reach it, and says whose each request is."""
