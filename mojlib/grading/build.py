"""From sources to something that runs. Compilers work inside the sandbox."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from signal import SIGKILL

from mojlib.grading.cache import key_of
from mojlib.grading.endings import describe
from mojlib.grading.languages import jvm
from mojlib.grading.languages.definitions import Language, Preparation, language_for
from mojlib.grading.languages.sources import Sources, submission_sources
from mojlib.grading.languages.toolchain import Toolchain
from mojlib.grading.messages import joined, worded
from mojlib.grading.problem import Problem, Solution
from mojlib.grading.slot import GRADER, PREPARED, SUBMISSION, Slot
from mojlib.i18n import N_
from mojlib.rules.refusal import Refused
from mojlib.sandbox.box import Box
from mojlib.sandbox.inside.folders import PROGRAM
from mojlib.sandbox.runs import Command, Files, Quota, Report, SandboxError

COMPILER_QUOTA = Quota(cpu_seconds=30, wall_seconds=60, memory_mib=1536, output_mib=256)
PREPROCESSOR_QUOTA = replace(COMPILER_QUOTA, output_mib=32)  # all of the standard library comes to 5 MiB
PREPARATION_QUOTA = Quota(cpu_seconds=120, wall_seconds=240, memory_mib=2048, output_mib=512)
JVM_YOUNG_MIB = 32  # the heap's part for new objects, which large arrays cannot use
JVM_MAX_STACK_MIB = 1024


class CompileError(Exception):
    """Its text is what the compiler said."""


@dataclass(frozen=True)
class Executable:
    toolchain: Toolchain
    role: str  # which of a slot's boxes it runs in
    run: tuple[str, ...]
    files: Mapping[str, bytes]
    main: str
    main_class: str
    compiler_output: str
    others: Mapping[str, bytes] = field(default_factory=dict)  # programs for its working folder

    def installed(self, slot: Slot, *, afresh: bool = False) -> Box:
        box = slot.box(self.toolchain, self.role)
        box.install(dict(self.files) if afresh else self.files)
        return box

    def command(
        self, quota: Quota, arguments: Sequence[str], files: Files, keep: tuple[str, ...], *, may_fork: bool
    ) -> Command:
        """The runtime's own memory comes on top of the quota."""
        language, memory_mib = self.toolchain.language, quota.memory_mib
        argv = self.toolchain.command(
            self.run,
            program=PROGRAM,
            main=self.main,
            main_class=self.main_class,
            memory_mib=str(memory_mib),
            heap_mib=str(memory_mib + JVM_YOUNG_MIB),
            stack_mib=str(min(memory_mib, JVM_MAX_STACK_MIB)),
        )
        allowed = replace(quota, memory_mib=memory_mib + language.extra_memory_mib)
        environment = self.toolchain.environment(memory_mib)
        may_fork = may_fork or language.may_fork
        files = {**self.others, **files}
        starts_once = language.starts_once and not arguments  # they differ from test to test
        return Command(
            (*argv, *arguments), allowed, environment, may_fork, files, keep, language.forks_fail, starts_once
        )


def build(slot: Slot, sources: Sources, role: str) -> Executable:
    if sources.programs:
        return _build_each(slot, sources, role)
    language, cache = sources.language, slot.workspace.cache
    toolchain = slot.workspace.toolchain(language)
    files, output, main_class = dict(sources.files), "", ""
    if language.compile:
        key = key_of(toolchain.identity, repr(language), sources.flags, sources.main, sources.secret, files)
        with cache.making(key):
            if not (built := cache.load_build(key)):
                concealed = _concealed(slot, toolchain, sources)
                built = _compile(slot, toolchain, concealed, role, language.compile, language.products)
                cache.store_build(key, built)
        files, output = built
    if "{main_class}" in language.run:
        text = sources.files[sources.main].decode(errors="replace")
        main_class = jvm.main_class(files, PurePath(sources.main).stem, text) or ""
        if not main_class:
            raise CompileError(
                joined(
                    output,
                    worded("No class has a method `public static void main(String[] args)`."),
                    between="",
                )
            )
    run = language.run if role == SUBMISSION else language.jury_run or language.run
    return Executable(toolchain, role, run, files, sources.main, main_class, output)


def _build_each(slot: Slot, sources: Sources, role: str) -> Executable:
    if missing := [name for name in sources.programs if name not in sources.files]:
        raise CompileError(worded("This task also needs the file {name}.", name=missing[0]))
    first, *others = sources.programs
    built = {PurePath(name).stem: build(slot, sources.alone(name), role).files["main"] for name in others}
    return replace(build(slot, sources.alone(first), role), others=built)


def build_solution(slot: Slot, problem: Problem, solution: Solution) -> Executable | None:
    """One of a single file, as a submission. None if this machine cannot build it."""
    (file,) = solution.program.files
    try:
        language = language_for(file.name)
        settings = problem.settings_for(language.id)
        sources = submission_sources(language, file.name, file.path.read_bytes(), settings, problem)
        return build(slot, sources, SUBMISSION)
    except (CompileError, Refused):
        return None


def preprocess(slot: Slot, sources: Sources) -> bytes:
    """The main file after its language's preprocessor, or as it is if there is none."""
    if not sources.language.preprocess:
        return sources.files[sources.main]
    toolchain = slot.workspace.toolchain(sources.language)
    argv = toolchain.command(sources.language.preprocess, sources=sources.to_compile[:1], flags=sources.flags)
    command = _tool_command(toolchain, argv, PREPROCESSOR_QUOTA, sources.files, keep=())
    report = slot.empty_box(toolchain, SUBMISSION).run(command)
    _check(report, PREPROCESSOR_QUOTA)
    return report.stdout


def prepare_usual(slot: Slot, language: Language) -> tuple[str, ...]:
    """Ahead of need, for the last and most general of a language's preparations."""
    toolchain = slot.workspace.toolchain(language)
    return _prepare(slot, toolchain, language.prepare[-1], language.flags, "") if language.prepare else ()


def _speed_ups(slot: Slot, toolchain: Toolchain, sources: Sources) -> tuple[str, ...]:
    text = sources.files[sources.main].decode("latin-1")
    for preparation in sources.language.prepare:
        if found := re.search(preparation.when, text, re.ASCII):
            opening = "".join(found.groups())
            if opening and len(sources.to_compile) > 1:  # it would be put before the other files too
                return ()
            return _prepare(slot, toolchain, preparation, sources.flags, opening)
    return ()


def _prepare(
    slot: Slot, toolchain: Toolchain, preparation: Preparation, flags: tuple[str, ...], opening: str
) -> tuple[str, ...]:
    """The compiler's arguments for what has been prepared."""
    workspace, cache = slot.workspace, slot.workspace.cache
    files = {name: text.replace("{opening}", opening).encode() for name, text in preparation.files.items()}
    key = key_of(toolchain.identity, repr(preparation), flags, files)
    if key in workspace.failed_preparations:
        return ()
    if not cache.has_prepared(key) and cache.count_sighting(key) < preparation.worth_it_at:
        return ()
    with cache.making(key):
        if not cache.has_prepared(key):
            argv = toolchain.command(preparation.command, flags=flags)
            command = _tool_command(toolchain, argv, PREPARATION_QUOTA, files, preparation.products)
            box = slot.empty_box(toolchain, SUBMISSION)
            report = box.run(command, merge_output=True, cancelled=workspace.closing.is_set)
            if report.exit_code == 0 and report.files:
                cache.store_prepared(key, report.files)
    if not cache.has_prepared(key):
        workspace.failed_preparations.add(key)
        return ()
    return tuple(argument.replace("{prepared}", f"{PREPARED}/{key}") for argument in preparation.speed_ups)


def _tool_command(
    toolchain: Toolchain, argv: tuple[str, ...], quota: Quota, files: Files, keep: tuple[str, ...]
) -> Command:
    return Command(
        argv, quota, toolchain.environment(quota.memory_mib), may_fork=True, files=files, keep=keep
    )


def _concealed(slot: Slot, toolchain: Toolchain, sources: Sources) -> Sources:
    """With the jury's sources compiled beforehand, so that they are not there when the submission is.

    Some cannot be compiled without it. They stay, and the submission must not ask the compiler for files. No
    pattern finds each way to ask the assembler, so they are gone by the time that it runs.
    """
    language, jury = sources.language, sources.of_the_jury()
    if sources.own in sources.secret:  # the jury's file of that name has replaced it
        return sources
    if jury is None:
        return sources.with_concealed({})
    if language.conceal:
        cache = slot.workspace.cache
        key = key_of(toolchain.identity, language.conceal, jury.flags, jury.files)
        with cache.making(key):
            if not (products := cache.load_build(key)):
                report = _run_compiler(slot, toolchain, jury, GRADER, language.conceal, ("*",))
                made = () if report.exit_code else report.files.items()
                products = {name: content for name, content in made if content != jury.files.get(name)}
                if products:
                    cache.store_build(key, products)
        if products:
            return sources.with_concealed(products)
    if language.reads_files and (
        found := re.search(language.reads_files.encode(), sources.files[sources.own])
    ):
        sentence = N_("This problem is built with the jury's files, so a source may not use {text}.")
        raise CompileError(worded(sentence, text=found[0].decode(errors="replace")))
    sources = replace(sources, flags=sources.flags + language.unquoted)
    if not language.to_assembly:
        return sources
    assembly, _warnings = _compile(slot, toolchain, sources, SUBMISSION, language.to_assembly, ("*.s",))
    return sources.with_assembly(assembly)


def _run_compiler(
    slot: Slot,
    toolchain: Toolchain,
    sources: Sources,
    role: str,
    template: tuple[str, ...],
    keep: tuple[str, ...],
) -> Report:
    names = sources.to_compile

    def attempt(speed_ups: tuple[str, ...]) -> Report:
        argv = toolchain.command(
            template,
            sources=names,
            main=names[0],
            flags=sources.flags,
            speed_ups=toolchain.extra_flags + speed_ups,
        )
        command = _tool_command(toolchain, argv, COMPILER_QUOTA, sources.files, keep)
        return slot.empty_box(toolchain, role).run(
            command, merge_output=True, cancelled=slot.workspace.closing.is_set
        )

    report = attempt(_speed_ups(slot, toolchain, sources))
    if report.exit_code and PREPARED.encode() in report.stderr:  # the cache was damaged or emptied meanwhile
        report = attempt(())
    return report


def _compile(
    slot: Slot,
    toolchain: Toolchain,
    sources: Sources,
    role: str,
    template: tuple[str, ...],
    keep: tuple[str, ...],
) -> tuple[Mapping[str, bytes], str]:
    report = _run_compiler(slot, toolchain, sources, role, template, keep)
    output = _check(replace(report, stderr=sources.without_secret_lines(report.stderr)), COMPILER_QUOTA)
    if not report.files:
        raise CompileError(joined(output, worded("The compiler made no program of this source."), between=""))
    return report.files, output


def _check(report: Report, quota: Quota) -> str:
    output = report.stderr.decode(errors="replace")
    if report.stopped:
        ending = describe(report, quota)
        raise CompileError(joined(output, joined(worded("The compiler was stopped."), ending), between="\n"))
    if report.exit_code == -SIGKILL:
        raise SandboxError("the compiler was killed from outside, perhaps for lack of memory")
    if report.exit_code:
        raise CompileError(output)
    return output
