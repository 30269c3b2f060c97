"""One Problem model, and the compiling, running, comparing and scoring of sources against it."""
