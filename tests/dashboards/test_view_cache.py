"""The widgets' cache and the daemon's watcher, joined by a wire on which the test says when each message arrives."""

import random
import threading

import pytest
from pydantic_core import to_json

from mojlib import widgets
from mojlib.client.feed import MAX_FOLLOWED, Feed
from mojlib.dashboards.widgets.cache import ViewCache
from mojlib.dashboards.widgets.hub import Hub, hub_of
from mojlib.server.push import Watch
from mojlib.server.readings import Readings


class Wire:
    def __init__(self, client):
        self.transport, self.posts = client.transport, 0
        self.watch = Watch.__new__(Watch)  # with no socket
        self.watch.initialize()
        self.to_daemon, self.to_panel = [], []
        self.feed = Feed(self)
        self.cache, self.is_woken = ViewCache(self.post), False
        self.cache.follow_on(self.feed)

    def wake(self):
        self.is_woken = True

    def post(self, view, arguments):
        self.posts += 1
        return self.transport.post(view, arguments)

    def send(self, message):
        self.to_daemon.append(message)

    def recv(self):
        return self.to_panel.pop(0)

    def hear(self):
        while self.to_daemon:
            self.watch.receive(self.to_daemon.pop(0))

    def look(self):
        if message := self.watch.changes(Readings(self.transport.contest, self.transport.user)):
            self.to_panel.append(to_json(message | {"now": 0}))

    def draw(self, *views, arrived=True, expired=False):
        for _ in range(len(self.to_panel) * arrived):
            self.cache.receive(self.feed.receive().updates)
        if expired:
            self.cache.expire()
        with self.cache.reading(self.wake) as fetch:
            first, *_others = [fetch(view, {}).value for view in views]
        return first

    def settled(self, *views):
        for _ in range(2):
            self.hear()
            self.look()
            shown = self.draw(*views)
        return shown


@pytest.fixture
def wire(table):
    return Wire(table.j2)


def test_an_update_needs_no_request_and_no_reply(table, wire):
    wire.settled("counters")
    table.run()
    wire.look()
    assert wire.draw("counters").not_evaluated == 1
    assert (wire.posts, wire.to_daemon, wire.is_woken) == (1, [], True)


def test_an_update_that_crosses_a_statement_is_not_believed(table, wire):
    run = table.run()
    wire.settled("counters")
    table.j1.claim(run)
    wire.look()
    table.j1.give_up(run)
    wire.draw("counters", "options", arrived=False)
    assert wire.settled("counters", "options").being_evaluated == 0


def test_no_order_of_messages_leaves_a_panel_behind(table, wire):
    chance, run = random.Random(1), table.run()
    for _ in range(60):
        views = ["counters"]
        for step in chance.choices(["change", "hear", "look", "draw"], k=12):
            if step == "change":
                (table.j1.give_up if table.j1.counters().being_evaluated else table.j1.claim)(run)
            elif step == "draw":
                views = chance.choice([["counters"], ["counters", "options"]])
                wire.draw(*views, arrived=chance.random() < 0.5, expired=chance.random() < 0.3)
            else:
                getattr(wire, step)()
        assert wire.settled(*views) == table.j2.counters()


def test_one_widgets_request_wakes_another_that_read_the_same(table, wire):
    wire.settled("counters")
    table.run()
    wire.cache.expire()
    with wire.cache.reading(lambda: None) as fetch:
        fetch("counters", {})
    assert wire.is_woken


def test_views_for_which_the_feed_has_no_room_are_polled(wire):
    with wire.cache.reading(lambda: None) as fetch:
        for last in range(MAX_FOLLOWED):
            fetch("submissions", {"last": last + 1})
    wire.draw("counters")
    wire.cache.poll()
    assert wire.is_woken


def test_a_widget_that_is_hidden_and_shown_while_its_drawing_waits_goes_on_following(table, monkeypatch):
    monkeypatch.setattr(Hub, "join", lambda hub, listener: None)  # the test brings the news itself
    counters, sent, busy = widgets.Counters(judge := table.j2), [], threading.Event()
    counters._post = sent.append
    counters._drawing_thread.submit(busy.wait)
    for message in ({"shown": "1", "page": ""}, {"hidden": "1"}, {"shown": "1", "page": ""}):
        counters._receive(counters, message, [])
    busy.set()
    counters._drawing_thread.submit(int).result()

    table.run()
    (cache := hub_of(judge).cache).expire()
    with cache.reading(lambda: None) as fetch:
        fetch("counters", {})
    counters._drawing_thread.submit(int).result()
    counters.close()
    assert [message["whole"] for message in sent] == [True, False]
