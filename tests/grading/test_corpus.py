"""Each source in tests/corpus gets the verdict that its name begins with."""

import pytest

from mojlib.grading.doctor import self_test
from mojlib.grading.grader import Grader
from mojlib.grading.languages.definitions import LANGUAGES, language_for
from tests.grading import kit

SOURCES = [*kit.corpus_sources("twice"), *kit.corpus_sources("guess")]


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_verdict(grader, grade, tmp_path, source):
    if source.suffix == ".kt" and (complaint := self_test(grader, language_for(source.name))):
        pytest.skip(complaint)  # an old kotlinc cannot read a new JDK
    result = grade(kit.corpus_problem(tmp_path, source.parent.name), source.read_bytes(), source.name)
    verdict, words = kit.expected(source)
    assert result.verdict == verdict, result
    assert words in kit.log(result)


def test_the_corpus_covers_every_language_and_verdict():
    assert {language_for(source.name).id for source in SOURCES} >= LANGUAGES.keys()
    assert {kit.expected(source)[0] for source in SOURCES} == {
        "AC",
        "PE",
        "WA",
        "TLE",
        "MLE",
        "OLE",
        "RE",
        "CE",
    }


@pytest.mark.slow
def test_interactive_verdicts_hold_when_cores_are_shared(tmp_path):
    problem = kit.corpus_problem(tmp_path, "guess")
    sources = [
        source for source in kit.corpus_sources("guess") for _ in range(2 if "TLE" in source.name else 12)
    ]
    with Grader(6) as grader:
        results = grader.grade_all(kit.job(problem, source.read_bytes(), source.name) for source in sources)
        assert [result.verdict for result in results] == [kit.expected(source)[0] for source in sources]
