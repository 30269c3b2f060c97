"""How each judge is set up for a workload and called. All get the same compilers and interpreters."""

import os
import random
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from workloads import PROGRAMS, Workload

from mojlib.grading.build import Compiler
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.slot import PREPARED, Slot, Workspace

SECONDS, MEMORY_MIB, OUTPUT_MIB = 2, 512, 64


@dataclass(frozen=True)
class Call:
    """Processes that start together, as (arguments, standard input), and what their output must hold."""

    processes: list[tuple[list, str]]
    success: str
    count: int
    folder: Path
    environment: dict = field(default_factory=dict)


def tool(language: str, name: str) -> str:
    return str(Workspace().toolchain(LANGUAGES[language]).tools[name])


def write(path: Path, content) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else yaml.safe_dump(content))
    return path


class Setup:
    def __init__(self, workload: Workload, folder: Path, peers: Path, cores: int) -> None:
        self.workload, self.folder, self.peers, self.cores = workload, folder, peers, cores
        self.jury = workload.checker or workload.interactor
        self.python = tool(workload.python, LANGUAGES[workload.python].run[0])
        self.legacy, self.modern = folder / "legacy/task", folder / "modern/task"
        self.sources = self._write_legacy_package()
        self._write_modern_package()
        self.test_count = len(list(self.legacy.glob("data/secret/*.in")))

    def _write_legacy_package(self) -> list[Path]:
        workload = self.workload
        for number, texts in enumerate(workload.tests(random.Random(1))):
            for ending, text in zip(("in", "ans"), texts, strict=True):
                write(self.legacy / f"data/secret/{number:03}.{ending}", text)
        (self.legacy / "data/sample").mkdir()
        settings = {"name": "Task", "limits": {"memory": MEMORY_MIB, "output": OUTPUT_MIB}}
        if self.jury:
            settings["validation"] = "custom interactive" if workload.interactor else "custom"
            write(self.legacy / "output_validators/jury" / self.jury, (PROGRAMS / self.jury).read_text())
        if workload.tolerance:
            settings["validator_flags"] = "float_tolerance 1e-6"
        write(self.legacy / "problem.yaml", settings)
        write(self.legacy / "problem_statement/problem.en.tex", "\\problemname{Task}\n")
        text, accepted = (PROGRAMS / workload.source).read_text(), self.legacy / "submissions/accepted"
        if workload.copies == 1:
            return [write(accepted / workload.source, text)]
        return [
            write(accepted / f"s{n}.cpp", f"{text}int copy_number = {n};\n") for n in range(workload.copies)
        ]

    def _write_modern_package(self) -> None:
        """BAPCtools reads only the newer format."""
        for part in ("data", "submissions"):
            shutil.copytree(self.legacy / part, self.modern / part, copy_function=os.link)
        if self.jury:
            shutil.copytree(self.legacy / "output_validators/jury", self.modern / "output_validator")
        if self.workload.tolerance:
            write(
                self.modern / "data/secret/test_group.yaml",
                {"output_validator_args": ["float_tolerance", "0.000001"]},
            )
        settings = {
            "problem_format_version": "2025-09",
            "name": "Task",
            "uuid": "0d2f7c3e-6f0b-4c56-9a53-3c1f0b8e7a11",
            "type": "interactive" if self.workload.interactor else "pass-fail",
            "limits": {"time_limit": float(SECONDS), "memory": MEMORY_MIB, "output": OUTPUT_MIB},
        }
        write(self.modern / "problem.yaml", settings)
        write(self.modern / "statement/problem.en.tex", "\\problemname{Task}\n")

    def _languages(self, name: str, link: str, header: bool) -> dict:
        """Their own commands, less the debugging information that would slow their builds."""
        flags = f"-O2 -std=gnu++20 {link}"
        if header:
            slot = Slot(Workspace())
            compiler = Compiler(slot, LANGUAGES["cpp"])
            (include,) = compiler.prepare_usual(LANGUAGES["cpp"].flags)
            slot.close()
            include = include.replace(PREPARED, str(slot.workspace.cache.prepared))
            flags = " ".join(("-pipe", include, *LANGUAGES["cpp"].flags, *compiler.toolchain.extra_flags))
        python = self.python
        languages = {
            "cpp": {"compile": f"{tool('cpp', 'g++')} {flags} -o {{binary}} {{files}}"},
            "python3": {"compile": f"{python} -m py_compile {{files}}", "run": f"{python} {{mainfile}}"},
            "java": {"compile": "javac -encoding UTF-8 -sourcepath {path} -d {path} {files}"},
        }
        home = self.folder / f"config-{header}"
        write(home / name / "languages.yaml", languages)
        return {"XDG_CONFIG_HOME": str(home)}

    def mojlib(self) -> Call:
        options = ["--json", "--jobs", self.cores, "--time-limit", SECONDS]
        if self.sources[0].suffix == ".py":
            options += ["--language", self.workload.python]
        command = [Path(sys.executable).with_name("mojlib"), "grade", self.legacy, *self.sources, *options]
        return Call(
            [(command, "")], '"verdict": "AC"', len(self.sources) * (self.test_count + 1), self.folder
        )

    def problemtools(self, header: bool = False) -> Call:
        program = self.peers / "problemtools/bin/verifyproblem"
        command = [program, self.legacy, "-p", "submissions", "-t", SECONDS, "-j", self.cores]
        environment = self._languages("problemtools", "-static", header)
        return Call([(command, "")], "OK: AC", len(self.sources), self.folder, environment)

    def bapctools(self) -> Call:
        command = [self.peers / "bapctools/bin/bt", "run", "-G", "-B", "-S", "-j", self.cores]
        return Call(
            [(command, "")],
            " AC ",
            len(self.sources),
            self.modern,
            self._languages("bapctools", "", header=False),
        )

    def dmoj(self) -> Call:
        """One judge grades one source at a time, so several sources get a judge for each core."""
        problem = self.folder / "dmoj/task"
        if not problem.exists():
            shutil.copytree(self.legacy / "data/secret", problem, copy_function=os.link)
        cases = [{"in": f"{n:03}.in", "out": f"{n:03}.ans", "points": 1} for n in range(self.test_count)]
        settings = {"test_cases": cases}
        if self.workload.tolerance:
            settings["checker"] = {"name": "floats", "args": {"precision": 6}}
        if self.jury:
            write(problem / self.jury, "#define DMOJ\n" + (PROGRAMS / self.jury).read_text())
            program = {"files": self.jury, "lang": "CPP20"}
            interactive = {"interactive": program | {"unbuffered": False}}
            settings |= (
                interactive if self.workload.interactor else {"checker": {"name": "bridged", "args": program}}
            )
        write(problem / "init.yml", settings)
        runtime = {
            "g++20": tool("cpp", "g++"),
            "python3": self.python,
            "pypy3": self.python,
            "java_mode": "server",
        }
        runtime |= {name: tool("java", name) for name in ("java", "javac")}
        config = {"problem_storage_globs": [f"{problem.parent}/*"], "runtime": runtime}
        python = {"python": "PY3", "pypy": "PYPY3"}[self.workload.python]
        executor = {".cpp": "CPP20", ".py": python, ".java": "JAVA"}[self.sources[0].suffix]
        command = [
            self.peers / "dmoj/bin/dmoj-cli",
            "-c",
            write(self.folder / "dmoj.yml", config),
            "-e",
            executor,
        ]
        command += ["--no-ansi", "--skip-self-test", "--history", self.folder / "history"]
        lines = [
            f"submit task {executor} {path} -tl {SECONDS} -ml {MEMORY_MIB * 1024}\n" for path in self.sources
        ]
        shares = ["".join(lines[core :: self.cores]) for core in range(self.cores)]
        processes = [(command, share) for share in shares if share]
        return Call(processes, " AC [", len(self.sources) * self.test_count, self.folder)
