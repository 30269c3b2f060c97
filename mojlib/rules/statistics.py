"""How a round is cut into periods for counting."""

import math

ROUND_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)
DAY_MINUTES = 24 * 60


def period_minutes(last_minute: float, *, most: int) -> int:
    """The shortest round length for which at most `most` periods, from minute 0, reach the last minute."""
    needed = last_minute / most
    whole_days = DAY_MINUTES * (math.floor(needed / DAY_MINUTES) + 1)
    return next((minutes for minutes in ROUND_MINUTES if minutes > needed), whole_days)
