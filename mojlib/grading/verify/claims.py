"""Runs one reference solution as far as is needed to tell whether its author's claims hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from mojlib.grading.job import Result, TestResult
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.problem import Claim, Problem, Solution
from mojlib.grading.scoring_groups import identical_tests, subtasks
from mojlib.grading.verify.data import complaint, last_words, only
from mojlib.grading.verify.report import SolutionReport, State
from mojlib.grading.verify.runner import Runner
from mojlib.i18n import _
from mojlib.rules.verdicts import Verdict

SCORE_TOLERANCE = Fraction(1, 10**6)


def is_too_slow(solution: Solution) -> bool:
    return any(claim.required == (Verdict.TLE,) for claim in solution.claims)


def examine(problem: Problem, solution: Solution, runner: Runner) -> SolutionReport:
    """Authors' tools run Python with PyPy, so that is tried first; a claim may hold under either."""
    languages = [""] if problem.answer_only else runner.languages_for(solution.program)[::-1]
    if not languages:
        message = _("Its language is not available here.")
        return SolutionReport(solution.program.name, solution.label, State.SKIPPED, message=message)
    # A solution that should be too slow gets more time, which shows by how much it is.
    timed = is_too_slow(solution) and not any(claim.speaks_of_score for claim in solution.claims)
    first = _Examination(problem, solution, runner, languages[0]).report(
        problem.timing.margin if timed else 1
    )
    for language in languages[1:] if first.state is State.DIFFERS else ():
        other = _Examination(problem, solution, runner, language).report(margin=1)
        if other.state is State.AGREES:
            sentence = _("It is as labelled under {language}, but not under {first}. There: {why}")
            names = {"language": LANGUAGES[language].name, "first": LANGUAGES[first.language].name}
            return replace(other, message=sentence.format(**names, why=first.message))
    return first


@dataclass
class _Examination:
    problem: Problem
    solution: Solution
    runner: Runner
    language: str
    outcomes: dict[str, TestResult] = field(default_factory=dict)

    def report(self, margin: float) -> SolutionReport:
        """It may run for `margin` times the limit, and is judged by the limit."""
        roomy = self.problem.slowed(margin)
        whole = self._run(roomy)
        verdict = self._verdict(whole)

        if whole.verdict in (Verdict.CE, Verdict.JE):
            expected = any(whole.verdict in claim.required for claim in self.solution.claims)
            breach = "" if expected else f"{whole.verdict}: {complaint(whole)}"
        else:
            breach = self._search(roomy, whole)
        if breach and verdict is Verdict.RE and last_words(whole) not in breach:
            breach = f"{breach} {last_words(whole)}"
        tests = tuple(self.outcomes[test.name] for test in self.problem.tests if test.name in self.outcomes)
        return SolutionReport(
            name=self.solution.program.name,
            label=self.solution.label,
            state=State.DIFFERS if breach else State.AGREES,
            language=self.language,
            verdict=verdict,
            score=whole.score if verdict is whole.verdict else Fraction(0),
            cpu_seconds=max((test.cpu_seconds for test in tests), default=0.0),
            stopped=any(test.cpu_seconds > roomy.limits_for(self.language).cpu_seconds for test in tests),
            memory_mib=max((test.memory_mib for test in tests), default=0.0),
            tests=tests,
            message=breach or self._remark(whole, verdict),
        )

    def _run(self, problem: Problem) -> Result:
        result = self.runner.run(problem, self.solution.program, self.language)
        ran, run_as = {test.name: test for test in result.tests}, identical_tests(self.problem)
        for test in self.problem.tests:
            if outcome := ran.get(run_as[test.name].name) or ran.get(test.name):
                late = outcome.cpu_seconds > self.problem.limits_for(self.language, test).cpu_seconds
                self.outcomes[test.name] = replace(
                    outcome, name=test.name, verdict=Verdict.TLE if late else outcome.verdict
                )
        return result

    def _verdict(self, whole: Result) -> Verdict:
        """What a team would get for it."""
        retimed = {test.name for test in whole.tests if test.verdict is not self.outcomes[test.name].verdict}
        if not retimed or whole.verdict is Verdict.JE:
            return whole.verdict
        return next(one.verdict for one in self.outcomes.values() if one.verdict is not Verdict.AC)

    def _search(self, roomy: Problem, whole: Result) -> str:
        """The first claim that is broken. Skipped tests are run if a claim hangs on them."""
        while True:
            open_names = {name for claim in self.solution.claims for name in self._undecided(claim)}
            breaches = (
                breach
                for claim in self.solution.claims
                for breach in self._breaches(claim, whole, decided=not self._undecided(claim))
            )
            if (breach := next(breaches, "")) or not open_names:
                return breach
            rest = self._run(
                only(roomy, [test for test in roomy.tests if test.name in open_names], stop_at_failure=True)
            )
            if rest.verdict is Verdict.JE or not rest.tests:
                return f"{rest.verdict}: {complaint(rest)}"

    def _names(self, claim: Claim) -> tuple[str, ...]:
        return claim.tests or tuple(test.name for test in self.problem.tests)

    def _seen(self, claim: Claim) -> list[TestResult]:
        return [self.outcomes[name] for name in self._names(claim) if name in self.outcomes]

    def _lacks_verdict(self, claim: Claim) -> bool:
        return bool(claim.required) and not any(test.verdict in claim.required for test in self._seen(claim))

    def _lacks_message(self, claim: Claim) -> bool:
        return bool(claim.message) and not any(claim.message in test.message for test in self._seen(claim))

    def _undecided(self, claim: Claim) -> list[str]:
        hangs = self._lacks_verdict(claim) or self._lacks_message(claim) or (claim.tests and claim.permitted)
        return [name for name in self._names(claim) if name not in self.outcomes] if hangs else []

    def _breaches(self, claim: Claim, whole: Result, decided: bool) -> Iterator[str]:
        # A run that is accepted may still have failed a test that does not count, such as a sample.
        forgiven = self._verdict(whole) is Verdict.AC and not claim.tests
        for test in self._seen(claim) if claim.permitted and not forgiven else ():
            if test.verdict not in claim.permitted:
                sentence = _("It gets {verdict} on test {test}. {message}")
                yield sentence.format(verdict=test.verdict, test=test.name, message=test.message).strip()
        where = claim.group or self.problem.name
        if decided and self._lacks_verdict(claim):
            yield _("It gets {verdict} on no test of {where}.").format(verdict=claim.required[0], where=where)
        if decided and self._lacks_message(claim):
            yield _("The checker never says “{message}”.").format(message=claim.message)
        if claim.partial and whole.verdict is Verdict.AC and not self.problem.open_ended:
            yield _("It gets full marks.")
        if claim.partial and not whole.score:
            yield _("It gets no points. {why}").format(why=complaint(whole))
        if claim.min_score is not None and claim.max_score is not None:
            by_group = dict(
                zip((group.name for group in subtasks(self.problem)), whole.subtask_scores, strict=False)
            )
            score = by_group.get(claim.group, whole.score)
            if not claim.min_score - SCORE_TOLERANCE <= score <= claim.max_score + SCORE_TOLERANCE:
                sentence = _("It scores {score:g} on {where}, not from {low:g} to {high:g}.")
                low, high = float(claim.min_score), float(claim.max_score)
                yield sentence.format(score=float(score), where=where, low=low, high=high)

    def _remark(self, whole: Result, verdict: Verdict) -> str:
        failure = next((test for test in self.outcomes.values() if test.verdict is not Verdict.AC), None)
        if self.solution.is_correct and failure:
            return _("It gets {verdict} on test {test}, which does not count.").format(
                verdict=failure.verdict, test=failure.name
            )
        if self.solution.is_correct and verdict is not Verdict.AC:
            return _("It passes every test, but scores only {score:g}.").format(score=float(whole.score))
        if any(
            claim.required and not claim.tests and verdict not in claim.required
            for claim in self.solution.claims
        ):
            return _("A team would get {verdict} for it, on an earlier test.").format(verdict=verdict)
        return ""
