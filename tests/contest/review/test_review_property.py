"""Random claims, expiries, votes, rulings and changes of policy, beside a model written from the rules."""

import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

from mojlib import Refused

JUDGES = ["j1", "j2", "j3", "chief"]


@dataclass
class Expected:
    machine: str
    votes: dict = field(default_factory=dict)
    claims: dict = field(default_factory=dict)  # judge: expiry
    verdict: str | None = None

    @property
    def conflict(self):
        return len(set(self.votes.values())) > 1


class Model:
    def __init__(self):
        self.now, self.quorum, self.manual = 0, 2, True
        self.runs = {}
        self.lapsed = {}  # judge: (run, expiry)

    def has_place(self, judge, run):
        room = min(2, self.quorum - len(run.votes)) - len(run.claims)
        return room > 0 and not (run.verdict or run.conflict or judge in run.votes)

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
        return True

    def decide(self, judge, run, verdict):
        allowed = judge == "chief" and not run.verdict
        if allowed:
            run.verdict = verdict
        return allowed

    def settle(self):
        for run in self.runs.values():
            if not run.verdict and not run.conflict:
                if len(run.votes) >= self.quorum:
                    run.verdict = next(iter(run.votes.values()))
                elif not self.manual:
                    run.verdict = run.machine
            for judge, expiry in list(run.claims.items()):
                if expiry <= self.now:
                    self.lapsed[judge] = run, run.claims.pop(judge)
            places = 0 if run.verdict or run.conflict else min(2, self.quorum - len(run.votes))
            run.claims = dict(list(run.claims.items())[:places])


def act(table, model, chance):
    open_runs = [id for id, run in model.runs.items() if not run.verdict]
    roll = chance.random()
    if len(open_runs) < 2 or roll < 0.02:
        machine = chance.choice(["AC", "WA"])
        model.runs[table.run(machine)] = Expected(machine)
    elif roll < 0.10:
        seconds = chance.choice([20, 150, 310, 400])
        model.now += seconds
        table.wait(seconds)
    elif roll < 0.15:
        model.quorum = chance.randint(1, 4)
        table.chief.set_quorum(model.quorum)
    elif roll < 0.16 or not model.manual:
        model.manual = not model.manual
        table.admin.configure(manual_verdict=model.manual)
    else:
        return act_on_a_run(table, model, chance, open_runs)
    return "other"


def act_on_a_run(table, model, chance, open_runs):
    judge = chance.choice(JUDGES)
    own = [
        id for id, run in model.runs.items() if judge in run.claims or model.lapsed.get(judge, [0])[0] is run
    ]
    [name] = chance.choices(
        ["claim", "vote", "extend", "give_up", "decide"], [2, 8, 1, 1, 2] if own else [9, 1, 0, 0, 2]
    )
    id = chance.choice(
        own if own and chance.random() < 0.8 else [*open_runs, chance.choice(list(model.runs))]
    )
    verdict = [chance.choice(["AC", "AC", "AC", "WA"])] * (name in ("vote", "decide"))
    allowed = getattr(model, name)(judge, model.runs[id], *verdict)
    try:
        getattr(getattr(table, judge), name)(id, *verdict)
    except Refused:
        assert not allowed, (name, judge, id)
        return "refused"
    assert allowed, (name, judge, id)
    return name


@pytest.mark.parametrize("seed", range(3))
def test_the_contest_follows_the_model(table, seed):
    chance, model, done = random.Random(seed), Model(), Counter()
    for _ in range(250):
        done[act(table, model, chance)] += 1
        model.settle()
        queue = table.chief.queue()
        assert {item.id: (item.holders, item.votes, item.status == "conflict") for item in queue} == {
            id: (
                [f"{judge}.{'cjudge' if judge == 'chief' else 'judge'}" for judge in run.claims],
                len(run.votes),
                run.conflict,
            )
            for id, run in model.runs.items()
            if not run.verdict
        }
        assert +Counter(table.j1.counters()) == Counter(item.status for item in queue)
    releases = table.rows("SELECT submission_id, verdict FROM releases ORDER BY submission_id")
    assert [tuple(row.values()) for row in releases] == [
        (id, run.verdict) for id, run in model.runs.items() if run.verdict
    ]
    assert min(done[name] for name in ("claim", "vote", "decide", "refused")) > 0
