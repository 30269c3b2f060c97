import pytest

from mojlib.formats import read_problem
from mojlib.formats.packages.discovery import declared_problem
from mojlib.formats.packages.package import Package
from mojlib.rules.refusal import Refused
from tests.formats.samples import names
from tests.grading.generate.doubling import doubling

LIST = """\
random_salt: pepper
data:
  secret:
    data:
      - easy:
          test_group.yaml: {output_validator_args: [float_tolerance, 1e-3]}
          data:
            - few: {generate: 'say.sh {seed:1} {count}', count: 9..=10}
            - ~: {copy: hand}
      - all:
          include: [easy]
          data:
            - spelt: {in: '5', ans: '10'}
  sample:
    data:
      - '': say.sh 'a b' {name}
  invalid_input:
    data:
      - low: {in: '-1', count: 5}
"""


def declared(folder, text, more=None):
    files = {"generators/generators.yaml": text, "generators/hand.in": "4\n"}
    return declared_problem(Package(doubling(folder, files | (more or {}))))


def test_names_and_seeds_are_those_of_bapctools(tmp_path):
    problem = declared(tmp_path, LIST)
    easy = ["02-few-09", "03-few-10", "04"]
    assert names(problem) == [
        "sample/01",
        *(f"secret/1-easy/{name}" for name in easy),
        *(f"secret/2-all/{name}" for name in (*easy, "05-spelt")),
    ]
    sample, nine, _ten, copied, *_included, spelt = problem.tests
    assert sample.generation.arguments == ("a b", "testcase")
    assert nine.generation.command == "say.sh 711679995 9"
    assert nine.comparison.absolute_tolerance == 1e-3
    assert (copied.input.read_text(), copied.model_solution.name) == ("4\n", "twice.sh")
    assert (spelt.answer.read_text(), spelt.model_solution) == ("10\n", None)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("9..=10", "1000000000000", "count cannot be"),
        ("[easy]", "[hard]", "include cannot be"),
        ("few:", "../few:", "data cannot be"),
        ("copy: hand", "copy: foot", "foot.in is missing"),
        ("'a b'", "'a b", "generate cannot be"),
        ("say.sh 'a", "sing.sh 'a", "sing.sh is missing"),
    ],
)
def test_a_bad_list_is_refused_unless_the_tests_are_there(tmp_path, old, new, words):
    with pytest.raises(Refused, match=words):
        declared(tmp_path / "bare", LIST.replace(old, new))
    problem = declared(
        tmp_path / "full", LIST.replace(old, new), {"data/secret/a.in": "", "data/secret/a.ans": ""}
    )
    assert names(problem) == ["secret/a"]
    assert words in problem.notes[0]


def test_tests_that_an_older_list_named_are_not_made_twice(tmp_path):
    old = {f"data/secret/{name}{suffix}": "1\n" for name in "ab" for suffix in (".in", ".ans")}
    problem = read_problem(doubling(tmp_path, old))
    assert names(problem) == ["secret/a", "secret/b"]
    assert "mojlib build" in problem.notes[0]
