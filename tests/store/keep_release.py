"""Stores this version's demo in `released/`, after using what the demo does not, with what its views answer.

python -m tests.store.keep_release
"""

import json
import tarfile
import tempfile
import time
from contextlib import chdir
from importlib.metadata import version
from pathlib import Path

from mojlib import demo
from mojlib.store.layout import DATABASE, FILES
from tests.batch.folders import data, source, write
from tests.table import PASSWORD, Table, write_problem

OF_THE_CAMP = """
    rounds queue settings judge_table clarifications news camp_standings people tags batches drill_results
    problem_drafts ghost_imports printouts shared_sources practice_rounds
"""
OF_EACH_ROUND = "board submissions problems round_plan line_ups amendments round_files practice_runs"


def use_the_rest(table):
    admin, team = table.admin, table.as_("sim01")
    ids = {each.name: each.id for each in admin.rounds()}
    day, today, planned = ids["Day 1"], ids["Day 3 Seniors"], ids["Day 4"]
    admin.reset_passwords(["sim01"], PASSWORD)
    admin.disqualify("sim05", "A copied source", round=day)
    admin.set_line_up("sim01", ["Student 1a", "Student 1d"], round=planned)
    admin.set_tags("A", "sorting", round=day)
    admin.give_extra_time(["sim03"], 10, round=today)
    admin.reserve_question(question := team.ask("When is dinner?", camp=True))
    admin.answer_question(question, "At seven.", public=True)
    team.request_printout(text="print(1)")
    write(Path(), {"past.csv": "Old,A,3,WA\nOld,A,200,AC\nOlder,B,500,AC\n", "slides.txt": "Sorting"})
    admin.import_ghosts(day, "past.csv")
    admin.add_round_file("slides.txt", round=day)
    admin.add_test("A", input="1\n1\n", answer="1\n", round=planned)
    admin.add_loose_files([write_problem(Path("loose"))])

    table.grade(team.practise(day, "A", language="python", text="print(1)"), "WA")
    admin.add_account("late")
    admin.allow_virtual(day)
    (late := table.as_("late")).start_virtual(day)
    table.grade(late.submit("A", language="python", text="print(2)", round=day), "AC")
    late.end_virtual(day)

    batch = admin.add_batch(write(Path("exam"), data() | source("sim01") | source("sim02", prints='"0"')))
    table.contest.graders = None  # so that real ones are started
    admin.grade_batch(batch, wait=True)
    admin.set_batch_score(batch, "sim02", "sum", "A fault of the machine", score=50)
    admin.add_batch_round(batch, name="Mock exam")


def readings(admin):
    asked = [(view, {}) for view in OF_THE_CAMP.split()]
    for each in admin.rounds():
        asked += [(view, {"round": each.id}) for view in OF_EACH_ROUND.split()]
    asked += [("evidence", {"submission": run}) for run in range(1, 120, 9)]
    asked.append(("batch_sheet", {"batch": 1, "player": "sim02"}))
    return [(view, arguments, getattr(admin, view)(**arguments)) for view, arguments in asked]


def main():
    archive = Path(__file__).with_name("released").resolve() / f"{version('mojlib')}.tar.xz"
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        demo._create(Path("camp"))
        table = Table(Path("camp"))
        table.now = time.time()
        use_the_rest(table)
        table.restart()
        Path("readings.json").write_text(json.dumps({"now": table.now, "readings": readings(table.admin)}))
        table.contest.close()
        with tarfile.open(archive, "x:xz") as tar:
            for path in (f"camp/{DATABASE}", f"camp/{FILES}", "readings.json"):
                tar.add(path)


if __name__ == "__main__":
    main()
