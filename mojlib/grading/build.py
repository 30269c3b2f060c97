"""From sources to something that runs. Compilers work inside the sandbox."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from signal import SIGKILL

from mojlib.grading.cache import key_of
from mojlib.grading.endings import describe
from mojlib.grading.languages import jvm
from mojlib.grading.languages.definitions import Language, Preparation
from mojlib.grading.languages.sources import Sources
from mojlib.grading.languages.toolchain import Toolchain
from mojlib.grading.messages import joined, worded
from mojlib.grading.slot import GRADER, PREPARED, SUBMISSION, Slot
from mojlib.i18n import N_
from mojlib.sandbox.box import Box
from mojlib.sandbox.inside.folders import PROGRAM
from mojlib.sandbox.runs import Command, Files, Quota, Report, SandboxError

COMPILER_QUOTA = Quota(cpu_seconds=30, wall_seconds=60, memory_mib=1536, output_mib=256)
PREPROCESSOR_QUOTA = replace(COMPILER_QUOTA, output_mib=32)  # all of the standard library comes to 5 MiB
PREPARATION_QUOTA = Quota(cpu_seconds=120, wall_seconds=240, memory_mib=2048, output_mib=512)
JVM_YOUNG_MIB = 32  # the heap's part for new objects, which large arrays cannot use
JVM_MAX_STACK_MIB = 1024

Built = tuple[Mapping[str, bytes], str]
"""The files that a compiler made, and what it said."""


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
    language, compiler = sources.language, Compiler(slot, sources.language)
    files, output = compiler.compiled(sources, role) if language.compile else (sources.files, "")
    main_class = ""
    if "{main_class}" in language.run:
        text = sources.files[sources.main].decode(errors="replace")
        main_class = jvm.main_class(files, PurePath(sources.main).stem, text) or ""
        if not main_class:
            complaint = worded("No class has a method `public static void main(String[] args)`.")
            raise CompileError(joined(output, complaint, between=""))
    run = language.run if role == SUBMISSION else language.jury_run or language.run
    return Executable(compiler.toolchain, role, run, dict(files), sources.main, main_class, output)


def _build_each(slot: Slot, sources: Sources, role: str) -> Executable:
    if missing := [name for name in sources.programs if name not in sources.files]:
        raise CompileError(worded("This task also needs the file {name}.", name=missing[0]))
    first, *others = sources.programs
    built = {PurePath(name).stem: build(slot, sources.alone(name), role).files["main"] for name in others}
    return replace(build(slot, sources.alone(first), role), others=built)


class Compiler:
    """A language's tools, at work in a slot's boxes."""

    def __init__(self, slot: Slot, language: Language) -> None:
        self.toolchain = slot.workspace.toolchain(language)
        self._slot, self._language = slot, language
        self._workspace, self._cache = slot.workspace, slot.workspace.cache

    def compiled(self, sources: Sources, role: str) -> Built:
        language, identity = self._language, self.toolchain.identity
        key = key_of(
            identity, repr(language), sources.flags, sources.main, sources.secret, dict(sources.files)
        )
        return self._cache.made_once(
            key, lambda: self._compile(self._concealed(sources), role, language.compile, language.products)
        )

    def preprocessed(self, sources: Sources) -> bytes:
        """It has the real build's include path, or `__has_include` could tell the two apart."""
        text, flags, preparations = sources.files[sources.main], sources.flags, self._language.prepare
        if not self._language.preprocess:
            return text
        if preparations and re.search(preparations[-1].when.encode(), text):
            flags = self.prepare_usual(flags) + flags
        argv = self.toolchain.command(self._language.preprocess, sources=sources.to_compile[:1], flags=flags)
        command = self._command(argv, PREPROCESSOR_QUOTA, sources.files, keep=())
        report = self._slot.empty_box(self.toolchain, SUBMISSION).run(command)
        _check(report, PREPROCESSOR_QUOTA)
        return report.stdout

    def prepare_usual(self, flags: tuple[str, ...]) -> tuple[str, ...]:
        """Ahead of need, for the last and most general of the language's preparations."""
        return self._prepare(self._language.prepare[-1], flags, "") if self._language.prepare else ()

    def _speed_ups(self, sources: Sources) -> tuple[str, ...]:
        text = sources.files[sources.main].decode("latin-1")
        for preparation in self._language.prepare:
            if found := re.search(preparation.when, text, re.ASCII):
                opening = "".join(found.groups())
                if opening and len(sources.to_compile) > 1:  # it would be put before the other files too
                    return ()
                return self._prepare(preparation, sources.flags, opening)
        return ()

    def _prepare(self, preparation: Preparation, flags: tuple[str, ...], opening: str) -> tuple[str, ...]:
        """The compiler's arguments for what has been prepared."""
        cache, failed = self._cache, self._workspace.failed_preparations
        files = {
            name: text.replace("{opening}", opening).encode() for name, text in preparation.files.items()
        }
        key = key_of(self.toolchain.identity, repr(preparation), flags, files)
        if key in failed:
            return ()
        if not cache.has_prepared(key) and cache.count_sighting(key) < preparation.worth_it_at:
            return ()
        with cache.making(key):
            if not cache.has_prepared(key):
                argv = self.toolchain.command(preparation.command, flags=flags)
                report = self._run(
                    self._command(argv, PREPARATION_QUOTA, files, preparation.products), SUBMISSION
                )
                if report.exit_code == 0 and report.files:
                    cache.store_prepared(key, report.files)
        if not cache.has_prepared(key):
            failed.add(key)
            return ()
        return tuple(
            argument.replace("{prepared}", f"{PREPARED}/{key}") for argument in preparation.speed_ups
        )

    def _concealed(self, sources: Sources) -> Sources:
        """With the jury's sources compiled beforehand, so that they are not there when the submission is.

        Some cannot be compiled without it. They stay, and the submission must not ask the compiler for files. No
        pattern finds each way to ask the assembler, so they are gone by the time that it runs.
        """
        language, jury = self._language, sources.of_the_jury()
        if sources.own in sources.secret:  # the jury's file of that name has replaced it
            return sources
        if jury is None:
            return sources.with_concealed({})
        if language.conceal:
            key = key_of(self.toolchain.identity, language.conceal, jury.flags, jury.files)
            if products := self._cache.made_once(key, lambda: self._compile_alone(jury)):
                return sources.with_concealed(products)
        own_text = sources.files[sources.own]
        if language.reads_files and (found := re.search(language.reads_files.encode(), own_text)):
            sentence = N_("This problem is built with the jury's files, so a source may not use {text}.")
            raise CompileError(worded(sentence, text=found[0].decode(errors="replace")))
        sources = replace(sources, flags=sources.flags + language.unquoted)
        if not language.to_assembly:
            return sources
        assembly, _warnings = self._compile(sources, SUBMISSION, language.to_assembly, ("*.s",))
        return sources.with_assembly(assembly)

    def _compile_alone(self, jury: Sources) -> dict[str, bytes]:
        """The files that this makes or changes. There are none if it fails."""
        report = self._attempt(jury, GRADER, self._language.conceal, ("*",))
        made = () if report.exit_code else report.files.items()
        return {name: content for name, content in made if content != jury.files.get(name)}

    def _compile(
        self, sources: Sources, role: str, template: tuple[str, ...], keep: tuple[str, ...]
    ) -> Built:
        report = self._attempt(sources, role, template, keep)
        output = _check(replace(report, stderr=sources.without_secret_lines(report.stderr)), COMPILER_QUOTA)
        if not report.files:
            complaint = worded("The compiler made no program of this source.")
            raise CompileError(joined(output, complaint, between=""))
        return report.files, output

    def _attempt(
        self, sources: Sources, role: str, template: tuple[str, ...], keep: tuple[str, ...]
    ) -> Report:
        names = sources.to_compile

        def run_with(speed_ups: tuple[str, ...]) -> Report:
            speed_ups = self.toolchain.extra_flags + speed_ups
            argv = self.toolchain.command(
                template, sources=names, main=names[0], flags=sources.flags, speed_ups=speed_ups
            )
            return self._run(self._command(argv, COMPILER_QUOTA, sources.files, keep), role)

        report = run_with(self._speed_ups(sources))
        if (
            report.exit_code and PREPARED.encode() in report.stderr
        ):  # the cache was damaged or emptied meanwhile
            report = run_with(())
        return report

    def _command(self, argv: tuple[str, ...], quota: Quota, files: Files, keep: tuple[str, ...]) -> Command:
        environment = self.toolchain.environment(quota.memory_mib)
        return Command(argv, quota, environment, may_fork=True, files=files, keep=keep)

    def _run(self, command: Command, role: str) -> Report:
        box = self._slot.empty_box(self.toolchain, role)
        return box.run(command, merge_output=True, cancelled=self._workspace.closing.is_set)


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
