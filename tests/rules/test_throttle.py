from mojlib.rules.throttle import Allowance


def test_an_allowance_is_spent_at_once_and_comes_back_evenly():
    allowance = Allowance(a_minute=60)
    assert [allowance.take("a", 0) for _ in range(61)] == [True] * 60 + [False]
    assert allowance.take("b", 0)
    assert [allowance.take("a", 2) for _ in range(3)] == [True, True, False]
