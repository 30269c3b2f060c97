import pytest

from mojlib.rules.bad_tests import Sign, TeamCounts, sign_of


@pytest.mark.parametrize(
    ("passed", "failing", "same_output", "sign"),
    [
        (0, 2, 2, None),
        (0, 3, 3, Sign.SAME_OUTPUT),
        (2, 4, 3, Sign.SAME_OUTPUT),
        (12, 8, 8, None),  # an overflow that a fair test catches
        (0, 4, 1, None),
        (0, 5, 1, Sign.MANY_FAIL),
        (2, 9, 2, None),
        (2, 10, 2, Sign.MANY_FAIL),
    ],
)
def test_signs(passed, failing, same_output, sign):
    assert sign_of(TeamCounts(passed, failing, same_output)) is sign
