"""The rules of the contest, as pure functions of state and time."""
