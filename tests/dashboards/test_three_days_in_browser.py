"""Three days with two divisions and homework, against standings that are worked out here from what was sent."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.browsing import confirm, go
from tests.daemon import Daemon, eventually
from tests.dashboards.test_day_in_browser import agree, press
from tests.table import ADD, make_contest

RIGHT, WEAK, WRONG = ADD, "print(sum(abs(int(each)) for each in input().split()))\n", "print(0)\n"
POINTS = {RIGHT: 100, WEAK: 50, WRONG: 0}  # of two secret tests, one has a negative number
GROUPS = {"t1": "Juniors", "t2": "Juniors", "t3": "Juniors", "t4": "Seniors", "t5": "Seniors"}
FIRST_LINE_UP = {"t1": ["Ana", "Bo"], "t2": ["Cy", "Di"], "t3": ["Ed"], "t4": ["Fu"], "t5": ["Gil"]}
LATER_LINE_UP = FIRST_LINE_UP | {"t1": ["Ana", "Cy"], "t2": ["Bo", "Di"]}
SENT = {
    "Juniors 1": [
        *(("t1", "A", WEAK), ("t1", "B", WRONG), ("t1", "B", WEAK), ("t1", "B", RIGHT)),
        *(("t2", "A", RIGHT), ("t3", "A", WRONG), ("t3", "A", RIGHT)),
    ],
    "Seniors 1": [("t4", "A", RIGHT), ("t4", "B", WEAK), ("t5", "A", WEAK)],
    "Juniors 2": [("t1", "A", RIGHT), ("t3", "A", RIGHT), ("t3", "B", RIGHT)],
    "Seniors 2": [("t4", "A", RIGHT), ("t4", "B", RIGHT), ("t5", "A", RIGHT)],
    "Juniors 3": [("t2", "A", RIGHT), ("t1", "A", WEAK)],
    "Seniors 3": [("t5", "A", RIGHT), ("t5", "B", RIGHT), ("t4", "B", WEAK)],
    "Homework": [("t2", "A", RIGHT), ("t5", "A", WRONG), ("t5", "A", RIGHT)],
}
"""Each place is settled by results and rejections, so that none depends on how fast the test runs."""
CHEAT = ("Seniors 2", "t4")


def day_scores(name):
    """By the manual's formula, with the stronger tests and without the cheat."""
    runs = [run for run in SENT[name] if (name, run[0]) != CHEAT]
    best, rejections = Counter(), Counter()
    for team, problem, source in runs:
        best[team, problem] = max(
            best[team, problem], POINTS[source] if "Seniors" in name else source == RIGHT
        )
        rejections[team, problem] += source != RIGHT
    results, penalties = Counter(), Counter()
    for (team, problem), result in best.items():
        results[team] += result
        penalties[team] += rejections[team, problem] if result else 0
    order = sorted(results, key=lambda team: (-results[team], penalties[team]))
    top, n = results[order[0]], len(order)
    return {team: 100 * results[team] / top * n / (n + place - 1) for place, team in enumerate(order, 1)}


def standings(names_in):
    """{name: (rank, total)}. `names_in` gives those who share a team's score in a round."""
    totals = Counter()
    for name in SENT:
        for team, score in day_scores(name).items():
            totals.update(dict.fromkeys(names_in(name, team), score))
    return {
        who: (1 + sum(other > total for other in totals.values()), pytest.approx(total, abs=0.06))
        for who, total in totals.items()
    }


def shown_standings(page, route):
    go(page, route)
    cells = (page.locator(f"#camp td.{kind}").all_inner_texts() for kind in ("team", "rank", "total"))
    return {name.split()[0]: (int(rank), float(total)) for name, rank, total in zip(*cells, strict=True)}


def write_package(folder, number, *, weak=False):
    """Its tests are like no other problem's, by their `number`."""
    folder.mkdir(parents=True)
    for test, (a, b) in {"1": (number, 1), "2": (number, 2 if weak else -2)}.items():
        (folder / f"{test}.in").write_text(f"{a} {b}\n")
        (folder / f"{test}.ans").write_text(f"{a + b}\n")
    return folder


def plan(me, folder):
    """Returns the rounds' ids, by name. The contest's own first round is left empty."""
    for login, group in GROUPS.items():
        me.edit_account(login, name=login, group=group)
        me.set_line_up(login, FIRST_LINE_UP[login])
    me.end_round()
    me.close_round()
    me.leave_out_round(1, reason="It only tried the room")
    ids = {}
    for number, name in enumerate(SENT, 1):
        a = write_package(folder / name / "a", 10 * number, weak=name == "Juniors 1")
        b = write_package(folder / name / "b", 10 * number + 1)
        options = {"homework": True} if name == "Homework" else {"groups": [name.split()[0]]}
        ids[name] = me.add_round(name, [a, b], **options, scoring="points" if "Seniors" in name else "icpc")
    return ids


class Camp:
    """The admin and t1 are in browsers, and the other teams use the client."""

    def __init__(self, daemon, room, folder):
        self.me = daemon.connect("admin.admin")
        self.ids = plan(self.me, folder)
        self.clients = {login: daemon.connect(login) for login in GROUPS if login != "t1"}
        self.admin, self.team = room.visit(daemon.url, "admin.admin"), room.visit(daemon.url, "t1")

    def open(self, tab, name, more=""):
        go(self.admin, f"tab={tab}&round={self.ids[name]}{more}")

    def reach(self, name, **state):
        eventually(lambda: self.me.round_plan(self.ids[name]).pick(*state) == state)

    def start(self, name):
        go(self.admin, "tab=rounds")
        self.admin.click(f"#open-{self.ids[name]}")
        confirm(self.admin)
        expect(self.admin.locator("#set-up")).to_contain_text(name)
        agree(self.admin, "Start now")
        self.reach(name, phase="running")

    def send(self, name):
        for login, problem, source in SENT[name]:
            if login != "t1":
                self.clients[login].submit(problem, text=source, language="python", round=self.ids[name])
                continue
            expect(self.team.locator("#round-switch a")).to_have_text([name, "Homework"])
            self.team.select_option("#submit [name=problem]", index=" AB".index(problem))
            self.team.select_option("#submit [name=language]", "python")
            self.team.fill("#submit [name=text]", source)
            press(self.team, "Submit")
            expect(self.team.locator("#submit [name=text]")).to_have_value("")

    def close(self, name):
        eventually(lambda: not self.me.submissions(round=self.ids[name], verdict="pending"))
        self.open("clock", name)
        agree(self.admin, "End now")
        self.reach(name, phase="ended")
        self.open("rounds", name)
        agree(self.admin, "Close with no successor")
        self.reach(name, state="closed")

    def hold_day(self, number):
        go(self.team, "tab=home")
        for step in (self.start, self.send, self.close):
            for division in ("Juniors", "Seniors"):
                step(f"{division} {number}")

    def form(self, command):
        return self.admin.locator(f"form[data-command={command}]")


def change_line_ups(camp):
    for login in ("t1", "t2"):
        go(camp.admin, f"tab=people&team={login}")
        camp.form("set_line_up").locator("textarea").fill("\n".join(LATER_LINE_UP[login]))
        press(camp.form("set_line_up"), "Save")
        confirm(camp.admin)
        expect(camp.admin.locator(f"#line-ups-{login}")).to_contain_text(LATER_LINE_UP[login][0])
    expect(camp.admin.locator("#line-ups-t1")).to_contain_text("Cy")


def mend_day_1(camp, package):
    """The team follows it from Past rounds."""
    go(camp.team, f"tab=past&round={camp.ids['Juniors 1']}")
    expect(camp.team.locator("#runs .verdict")).to_have_text(["AC", "WA", "WA", "AC"])
    camp.team.locator("#main").get_by_role("link", name="Scoreboard").click()
    expect(camp.team.locator("#board td.team")).to_have_text(["t1 All solved", "t2", "t3"])

    camp.open("amend", "Juniors 1")
    replacing, rejudging = camp.form("replace_package"), camp.form("rejudge")
    replacing.locator("[name=problem]").select_option(index=1)
    replacing.locator("[name='package[]']").fill(str(package))
    replacing.locator("[name=official]").check()
    for form, button in ((replacing, "Replace"), (rejudging, "Preview a rejudge")):
        form.locator("[name=reason]").fill("No test had a negative number")
        press(form, button)
        expect(camp.admin.locator("#main")).to_contain_text(
            "newer tests" if form is replacing else "Accepts lost"
        )
    agree(camp.admin, "Apply")
    expect(camp.team.locator("#board td.team")).to_contain_text(["t2", "t3", "t1"])
    expect(camp.team.locator("#main")).to_contain_text("Amended")


def hand_out_an_editorial(camp, path):
    path.write_text("<script>document.title = 'ran'</script>")
    camp.open("documents", "Juniors 1")
    camp.form("add_round_file").locator("[name=file]").set_input_files(path)
    press(camp.form("add_round_file"), "Upload")
    go(camp.team, f"tab=files&round={camp.ids['Juniors 1']}")
    answer = camp.team.request.get(
        camp.team.get_by_role("link", name=path.name).evaluate("link => link.href")
    )
    assert (answer.body(), answer.headers["content-type"]) == (path.read_bytes(), "application/octet-stream")
    assert answer.headers["content-disposition"].startswith("attachment")


def disqualify(camp):
    camp.open("amend", CHEAT[0], f"&team={CHEAT[1]}")
    camp.form("disqualify").locator("[name=reason]").fill("Copied")
    agree(camp.admin, "Disqualify")
    expect(camp.admin.locator(f"#entrants-{CHEAT[1]}")).to_contain_text("Disqualified")


@pytest.mark.slow
def test_the_standings_of_a_whole_camp(room, tmp_path):
    with Daemon(make_contest(tmp_path / "camp", ["admin.admin", *GROUPS], manual_verdict=False)) as daemon:
        camp = Camp(daemon, room, tmp_path)
        camp.start("Homework")
        camp.hold_day(1)
        hand_out_an_editorial(camp, tmp_path / "editorial.html")
        change_line_ups(camp)
        camp.send("Homework")
        camp.hold_day(2)
        mend_day_1(camp, write_package(tmp_path / "stronger", 10))
        camp.hold_day(3)
        disqualify(camp)
        camp.close("Homework")

        assert shown_standings(camp.team, "tab=camp") == standings(lambda _name, team: [team])
        assert shown_standings(camp.team, "tab=camp&by=person") == standings(
            lambda name, team: (FIRST_LINE_UP if name.endswith("1") else LATER_LINE_UP)[team]
        )
    assert "Traceback" not in daemon.log.read_text()
