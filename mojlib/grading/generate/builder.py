"""Makes the tests that a problem declares. What was made before is taken from the cache, by content."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from mojlib.grading.cache import digest_of, key_of
from mojlib.grading.generate.workshop import JuryRunner, Workshop, command_key, fingerprint, input_among
from mojlib.grading.problem import File, Generation, Problem, Program, Test
from mojlib.grading.slot import INTERACTOR
from mojlib.i18n import N_, _
from mojlib.rules.refusal import Refused

Task = Callable[[JuryRunner], object]


class Builder:
    """With `afresh`, all that can be made is made, and not only what is missing."""

    def __init__(self, problem: Problem, workshop: Workshop, *, afresh: bool = False) -> None:
        self.generated: set[str] = set()  # the tests for which a generator ran
        self.answered: set[str] = set()  # and a model solution
        self._problem, self._workshop = problem, workshop
        self._cache = workshop.workspace.cache
        self._fingerprint = cache(fingerprint)
        self._inputs: dict[str, Path] = {}
        self._answers: dict[str, Path] = {}
        self._stand_ins: dict[Program, Program] = {}  # for model solutions that cannot be built here
        self._to_generate = {
            test.name: test.generation
            for test in problem.tests
            if test.generation and (afresh or not test.input.exists())
        }
        self._to_answer = [
            test
            for test in problem.tests
            if not test.answer.exists()
            or (test.model_solution and (afresh or test.name in self._to_generate))
        ]

    def build(self) -> Problem:
        try:
            self._make_inputs()
            self._make_answers()
        except OSError as error:
            raise Refused(
                "cannot_write",
                "The tests of {name} could not be kept: {reason}. Make room in {path}.",
                name=self._problem.name,
                reason=error.strerror,
                path=self._cache.root,
            ) from error
        if self.generated or self.answered:
            self._cache.trim_test_files()
        sentence = _("The model solution {name} cannot be built here, so {other} made the answers.")
        notes = (
            sentence.format(name=model.name, other=other.name) for model, other in self._stand_ins.items()
        )
        tests = tuple(map(self._so_far, self._problem.tests))
        made = {place.input: test.input for place, test in zip(self._problem.tests, tests, strict=True)}
        files = tuple(
            replace(file, path=made.get(file.path, file.path)) for file in self._problem.attachments
        )
        return replace(self._problem, tests=tests, attachments=files, notes=(*self._problem.notes, *notes))

    def _so_far(self, test: Test) -> Test:
        input, answer = self._inputs.get(test.name, test.input), self._answers.get(test.name, test.answer)
        model = test.model_solution and self._stand_ins.get(test.model_solution, test.model_solution)
        return replace(test, input=input, answer=answer, model_solution=model)

    def _make_inputs(self) -> None:
        """One run of a command serves all the tests that it writes."""
        by_command: dict[Generation, dict[str, Generation]] = {}
        for name, generation in self._to_generate.items():
            if not self._recall_input(name, generation):
                by_command.setdefault(replace(generation, input_file=""), {})[name] = generation
        generators = dict.fromkeys(command.generator for command in by_command)
        compiles: list[Task] = [partial(JuryRunner.tool, program=generator) for generator in generators]
        if by_command:
            compiles += self._compiles_for(self._to_answer)
        runs: list[Task] = [partial(self._generate, command, tests) for command, tests in by_command.items()]
        self._workshop.each(self._problem, [*compiles, *runs], N_("Generating inputs"))

    def _compiles_for(self, tests: Iterable[Test]) -> list[Task]:
        solutions = dict.fromkeys(test.model_solution for test in tests if test.model_solution)
        compiles: list[Task] = [partial(self._compile_model, solution) for solution in solutions]
        if compiles and self._problem.interactor:
            compiles.append(partial(JuryRunner.referee, role=INTERACTOR))
        return compiles

    def _compile_model(self, model: Program, runner: JuryRunner) -> None:
        """One that was written for another system's compiler gives way to the next correct solution."""
        refusals = []
        for program in (model, *(one.program for one in self._problem.solutions if one.is_correct)):
            try:
                runner.solution(program)
            except Refused as refusal:
                refusals.append(refusal)
            else:
                self._stand_ins |= {model: program} if refusals else {}
                return
        raise refusals[0]

    def _of(self, files: tuple[File, ...]) -> str:
        return self._fingerprint(Program("", files))

    def _recall_input(self, name: str, generation: Generation) -> bool:
        paths = self._recall(command_key(generation, self._fingerprint))
        self._record(name, paths)
        return bool(paths)

    def _record(self, name: str, paths: Sequence[Path]) -> None:
        for made, path in zip((self._inputs, self._answers), paths, strict=False):
            made[name] = path

    def _generate(self, command: Generation, tests: dict[str, Generation], runner: JuryRunner) -> None:
        written = runner.generate(command)
        for name, generation in tests.items():
            contents = [input_among(written, generation)]
            if generation.answer_file and generation.answer_file in written:
                contents.append(written[generation.answer_file])
            self._record(name, self._keep(command_key(generation, self._fingerprint), contents))
            self.generated.add(name)

    def _make_answers(self) -> None:
        if by_key := self._unanswered():
            stand_ins = len(self._stand_ins)
            compiles = self._compiles_for(tests[0] for tests in by_key.values())
            self._workshop.each(self._problem, compiles, N_("Compiling"))
            by_key = self._unanswered() if len(self._stand_ins) > stand_ins else by_key
        longest_first = sorted(by_key.items(), key=lambda each: -each[1][0].input.stat().st_size)
        runs = [partial(self._answer, key, tests) for key, tests in longest_first]
        self._workshop.each(self._problem, runs, N_("Making answers"))

    def _unanswered(self) -> dict[str, list[Test]]:
        """By the key of their answer, once those that are known have been given theirs."""
        by_key: dict[str, list[Test]] = {}
        for test in map(self._so_far, self._to_answer):
            if test.name in self._answers:
                continue
            if test.model_solution is None:
                self._answers[test.name] = self._empty_answer(test)
            elif paths := self._recall(key := self._answer_key(test, test.model_solution)):
                self._answers[test.name] = paths[0]
            else:
                by_key.setdefault(key, []).append(test)
        return by_key

    def _empty_answer(self, test: Test) -> Path:
        if not self._problem.interactor and self._problem.max_passes == 1:
            raise Refused(
                "missing_answer",
                "Test {test} of {name} has no answer. Add one, or a model solution that makes it.",
                test=test.name,
                name=self._problem.name,
            )
        return self._cache.store_test_file(b"")

    def _answer_key(self, test: Test, solution: Program) -> str:
        problem = self._problem
        return key_of(
            "answer",
            digest_of(test.input),
            self._fingerprint(solution),
            problem.interactor and self._fingerprint(problem.interactor.program),
            [
                (one.language, one.compile_flags, one.main_file, self._of(one.files + one.run_files))
                for one in problem.language_settings
            ],
            (problem.input_file, problem.output_file, test.arguments, self._of(test.files)),
        )

    def _answer(self, key: str, tests: list[Test], runner: JuryRunner) -> None:
        assert tests[0].model_solution
        [path] = self._keep(key, [runner.answer(tests[0], tests[0].model_solution)])
        for test in tests:
            self._answers[test.name] = path
            self.answered.add(test.name)

    def _keep(self, key: str, contents: list[bytes]) -> list[Path]:
        paths = [self._cache.store_test_file(content) for content in contents]
        self._cache.store_build(key, [path.name for path in paths])
        return paths

    def _recall(self, key: str) -> list[Path]:
        """Nothing, unless all its files are intact."""
        paths = [self._cache.test_file(digest) for digest in self._cache.load_build(key) or ()]
        return [path for path in paths if path] if all(paths) else []
