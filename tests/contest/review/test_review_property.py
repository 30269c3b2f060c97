"""Random claims, expiries, votes, rulings, rejudges and changes of policy, beside a model written from the rules."""

import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

from mojlib import Refused
from mojlib.grading.job import TestResult as Outcome
from mojlib.rules.verdicts import Verdict

JUDGES = ["j1", "j2", "j3", "chief"]
RESULTS = [("AC", "2"), ("WA", "2"), ("WA", "2"), ("WA", "sample1")]  # with the last test that ran


@dataclass
class Expected:
    result: tuple
    limit: int | None  # the time limit that it was graded with
    open: bool = True
    votes: dict = field(default_factory=dict)
    claims: dict = field(default_factory=dict)  # judge: expiry
    saw_stale: bool = False
    contested: bool = False  # it fails in a new place since people overruled the machine
    overruled: bool = False  # by the verdict that stands
    told: list = field(default_factory=list)

    @property
    def machine(self):
        return self.result[0]

    @property
    def conflict(self):
        return len(set(self.votes.values())) > 1

    @property
    def disputed(self):
        return self.open and any(vote != self.machine for vote in self.votes.values())

    def release(self, verdict):
        self.told.append(verdict)
        self.open, self.contested, self.overruled = False, False, verdict != self.machine


class Model:
    def __init__(self):
        self.now, self.quorum, self.manual = 0, 2, True
        self.matrix, self.limit, self.held = [], None, False
        self.runs = {}
        self.lapsed = {}  # judge: (run, expiry)
        self.kept_back = set()  # the reasons for which the machine's verdict has not gone out

    def stale(self, run):
        return run.limit != self.limit

    def needed(self, run):
        return max(self.quorum - len(run.votes), self.stale(run) and not run.saw_stale)

    def for_chief(self, run):
        return run.conflict or (len(run.votes) >= self.quorum and "JE" in run.votes.values())

    def queued(self, run):
        return run.open and (self.for_chief(run) or not self.held)

    def places(self, run):
        return min(2, self.needed(run)) if self.queued(run) and not self.for_chief(run) else 0

    def has_place(self, judge, run):
        return len(run.claims) < self.places(run) and judge not in run.votes

    def claim(self, judge, run):
        if not self.has_place(judge, run) or any(judge in other.claims for other in self.runs.values()):
            return False
        run.claims[judge] = self.now + 300
        self.lapsed.pop(judge, None)
        return True

    def extend(self, judge, run):
        if judge in run.claims:
            run.claims[judge] += 300
        return judge in run.claims

    def give_up(self, judge, run):
        return run.claims.pop(judge, None) is not None

    def vote(self, judge, run, verdict):
        lapsed_on, expiry = self.lapsed.get(judge, (None, 0))
        just_expired = lapsed_on is run and self.now <= expiry + 60 and self.has_place(judge, run)
        if not (self.give_up(judge, run) or just_expired):
            return False
        run.votes[judge] = verdict
        run.saw_stale |= self.stale(run)
        return True

    def decide(self, judge, run, verdict):
        if allowed := judge == "chief" and run.open:
            run.release(verdict)
        return allowed

    def correct(self, judge, run, verdict, _reason):
        if allowed := judge == "chief" and bool(run.told):
            run.release(verdict)
        return allowed

    def rejudge(self, run, result):
        """Returns whether it counts as a change."""
        overruled = run.overruled or run.disputed or run.contested
        changed = result != run.result if overruled else result[0] != run.machine
        run.result, run.limit = result, self.limit
        if changed:
            run.open, run.votes, run.claims, run.saw_stale = True, {}, {}, False
            run.contested = overruled and run.machine != "AC"
            self.lapsed = {judge: each for judge, each in self.lapsed.items() if each[0] is not run}
        return changed

    def settle(self):
        for run in self.runs.values():
            if run.open and not self.for_chief(run) and not self.held:
                self.release_if_due(run)
            for judge, expiry in list(run.claims.items()):
                if expiry <= self.now:
                    self.lapsed[judge] = run, run.claims.pop(judge)
            run.claims = dict(list(run.claims.items())[: self.places(run)])

    def release_if_due(self, run):
        doubts = {"disputed": run.disputed, "stale": self.stale(run), "contested": run.contested}
        if not self.needed(run):
            run.release(next(iter(run.votes.values())))
        elif not self.manual or run.machine in self.matrix:
            self.kept_back |= {name for name, applies in doubts.items() if applies}
            if not any(doubts.values()):
                run.release(run.machine)


def graded_as(result):
    verdict, test = result
    return {"verdict": verdict, "tests": (Outcome(test, Verdict(verdict), 0.01, 3.0),)}


def act(table, model, chance):
    open_runs = [id for id, run in model.runs.items() if run.open]
    roll = chance.random()
    if model.held and roll < 0.3:
        model.held = False
        table.chief.hold_problem("A", held=False)
    elif (model.matrix or not model.manual) and roll < 0.5:
        model.manual, model.matrix = True, []
        table.admin.configure(manual_verdict=True)
        table.chief.set_matrix([])
    elif len(open_runs) < 2 or roll < 0.02:
        result = chance.choice(RESULTS)
        model.runs[table.run(**graded_as(result))] = Expected(result, model.limit)
    elif roll < 0.08:
        seconds = chance.choice([20, 150, 310, 400])
        model.now += seconds
        table.wait(seconds)
    elif roll < 0.18:
        change_a_setting(table, model, chance)
    elif roll < 0.24:
        rejudge(table, model, chance)
    else:
        return act_on_a_run(table, model, chance, open_runs)
    return "other"


def change_a_setting(table, model, chance):
    match chance.choice(["quorum", "quorum", "mode", "matrix", "limit", "hold"]):
        case "quorum":
            model.quorum = chance.randint(1, 4)
            table.chief.set_quorum(model.quorum)
        case "mode":
            model.manual = False
            table.admin.configure(manual_verdict=False)
        case "matrix":
            model.matrix = chance.sample(["AC", "WA"], chance.randint(1, 2))
            table.chief.set_matrix([{"verdict": each} for each in model.matrix])
        case "limit":
            model.limit = chance.choice([7, 8])
            table.admin.edit_problem("A", cpu_seconds=model.limit)
        case "hold":
            model.held = True
            table.chief.hold_problem("A")


def rejudge(table, model, chance):
    results = {id: chance.choice(RESULTS) for id in list(model.runs)[-4:]}
    started = table.chief.rejudge(list(results))
    for id, result in results.items():
        table.grade(id, **graded_as(result))
    changed = [id for id, result in results.items() if model.rejudge(model.runs[id], result)]
    assert [each.id for each in table.chief.rejudge_preview(started).changes] == changed
    table.chief.apply_rejudge(started)


def act_on_a_run(table, model, chance, open_runs):
    judge = chance.choice(JUDGES)
    own = [
        id for id, run in model.runs.items() if judge in run.claims or model.lapsed.get(judge, [0])[0] is run
    ]
    [name] = chance.choices(
        ["claim", "vote", "extend", "give_up", "decide", "correct"],
        [2, 8, 1, 1, 2, 1] if own else [9, 1, 0, 0, 3, 1],
    )
    id = chance.choice(
        own if own and chance.random() < 0.8 else [*open_runs, chance.choice(list(model.runs))]
    )
    verdict = chance.choice(["AC", "AC", "AC", "WA", "WA", "JE"])
    details = {"vote": [verdict], "decide": [verdict], "correct": [verdict, "An appeal"]}.get(name, [])
    allowed = getattr(model, name)(judge, model.runs[id], *details)
    try:
        getattr(getattr(table, judge), name)(id, *details)
    except Refused:
        assert not allowed, (name, judge, id)
        return "refused"
    assert allowed, (name, judge, id)
    return name


@pytest.mark.parametrize("seed", [1, 2])
def test_the_contest_follows_the_model(table, seed):
    chance, model, done = random.Random(seed), Model(), Counter()
    for _ in range(250):
        done[act(table, model, chance)] += 1
        model.settle()
        queue = table.chief.queue()
        assert {
            item.id: (item.holders, item.votes, item.status == "conflict", item.stale) for item in queue
        } == {
            id: (
                [f"{judge}.{'cjudge' if judge == 'chief' else 'judge'}" for judge in run.claims],
                len(run.votes),
                run.conflict,
                model.stale(run),
            )
            for id, run in model.runs.items()
            if model.queued(run)
        }
        assert {alarm.id for alarm in table.chief.alarms()} == {
            id for id, run in model.runs.items() if run.open and model.for_chief(run)
        }
        assert +Counter(table.j1.counters()) == Counter(item.status for item in queue)
    releases = table.rows("SELECT submission_id, verdict FROM releases ORDER BY submission_id, id")
    assert [tuple(row.values()) for row in releases] == [
        (id, verdict) for id, run in model.runs.items() for verdict in run.told
    ]
    assert min(done[name] for name in ("claim", "vote", "decide", "refused")) > 0
    assert model.kept_back == {"disputed", "stale", "contested"}
