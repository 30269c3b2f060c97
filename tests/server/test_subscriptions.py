from mojlib.server.subscriptions import Subscription, Subscriptions


def test_only_those_that_follow_a_topic_now_are_woken_and_none_is_kept_after():
    subscriptions = Subscriptions()
    stayed, moved, other = (Subscription(subscriptions) for _ in range(3))
    for subscription, topics in [(stayed, "ab"), (moved, "ab"), (other, "d"), (stayed, "ac"), (moved, "bc")]:
        subscription.follow(topics)
    subscriptions.wake("az")
    assert [each.touched.is_set() for each in (stayed, moved, other)] == [True, False, False]
    for subscription in (stayed, moved, other):
        subscription.follow(())
    assert subscriptions.by_topic == {}
