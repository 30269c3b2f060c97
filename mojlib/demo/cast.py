"""The demo's accounts: some for whoever tries it, and the simulated rest."""

from mojlib.formats.tables.roster import Person

YOURS = (
    Person("demo.cjudge", "Demo chief"),
    Person("demo.judge", "Demo judge"),
    Person("demo", "Demo team", group="Seniors"),
    Person("admin.admin", "Administrator"),
    Person("demo.screen", "Projector"),
    Person("demo.staff", "Demo desk"),
)
CHIEF = Person("sim.cjudge", "Simulated chief")
JUDGES = tuple(Person(f"sim{number}.judge", f"Simulated judge {number}") for number in (1, 2, 3))
STRICT_JUDGE = JUDGES[1]  # reads a presentation error as a wrong answer
TEAM_NAMES = (
    *("Segment Trees", "Off by One", "Lazy Propagators", "Greedy Geese", "Two Pointers", "Null Terminators"),
    *("Heap Hoppers", "Bit Maskers", "Dangling Edges", "Stack Smashers", "Convex Gulls", "Base Cases"),
    *("Loop Invariants", "Prefix Sums", "Tail Callers", "Cache Misses"),
)
TEAMS = tuple(
    Person(
        f"sim{number:02}",
        name,
        group="Seniors" if number % 2 else "Juniors",
        members=tuple(f"Student {number}{letter}" for letter in "abc"),
        seat=f"{'BA'[number % 2]}{(number + 1) // 2}",
    )
    for number, name in enumerate(TEAM_NAMES, 1)
)
EVERYONE = (*YOURS, CHIEF, *JUDGES, *TEAMS)
