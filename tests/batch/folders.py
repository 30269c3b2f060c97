"""NOI-style folders whose every task is to add two numbers."""

from pathlib import Path

from mojlib import check_folder


def write(folder: Path, files: dict[str, str | bytes]) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def data(task="sum", count=2, place="evaldata", answer="ans", newline="\n"):
    """Test n is n + 10n."""
    files = {}
    for n in range(1, count + 1):
        files[f"{place}/{task}{n}.in"] = f"{n} {10 * n}\n"
        files[f"{place}/{task}{n}.{answer}"] = f"{11 * n}{newline}"
    return files


def adder(task="sum", *, reads=None, writes=None, prints='"%d\\n", a + b', ends=0, above=""):
    """In C that is C++ too. An empty name leaves the standard stream alone."""
    reads, writes = (f"{task}.in" if reads is None else reads), (f"{task}.out" if writes is None else writes)
    opening = f'freopen("{reads}", "r", stdin);' * bool(reads) + f'freopen("{writes}", "w", stdout);' * bool(
        writes
    )
    body = f'int a = 0, b = 0; scanf("%d %d", &a, &b); printf({prints}); return {ends};'
    return f"{above}\n#include <stdio.h>\nint main() {{ {opening} {body} }}\n"


def source(player="HL-001", task="sum", day=1, ending="c", **changes):
    return {f"players/day{day}/{player}/{task}/{task}.{ending}": adder(task, **changes)}


def task_info(name="sum", samples=2, more="", **keys):
    usual = {"TITLE": "", "NAME": name, "INFILESUFFIX": "in", "ANSFILESUFFIX": "ans", "PLUG": "fulltext"}
    usual |= {
        "TYPE": "SOURCE",
        "LIMIT": 1,
        "MEMLIMITS": 32,
        "SAMPLES": samples,
        "CCL": "cpp@g++ -o %o %i -lm",
    }
    return "".join(f"{key}={value}\n" for key, value in (usual | keys).items()) + more


def arbiter(*days):
    """Each day is a list of `task_info`."""
    files = {"setup.cfg": f"NAME=模拟赛\nDAYNUM={len(days)}\nPLAYER=player.info\n"}
    for day, infos in enumerate(days, start=1):
        files[f"day{day}.info"] = f"NAME=第{day}场--机试\nPLAYERDIR=\nBASESCORE=0\nTASKNUM={len(infos)}\n"
        files |= {f"task{day}_{place}.info": info for place, info in enumerate(infos, start=1)}
    return files


def plan_of(folder, files, **options):
    return check_folder(write(folder, files), **options)


def mistakes(plan):
    return sorted(finding.code for finding in plan.findings if finding.level != "note")


def said(plan, code):
    return " ".join(finding.text for finding in plan.findings if finding.code == code)


def inputs(plan):
    return {each.label: [test.input.name for test in each.task.problem.tests] for each in plan.columns}


def scores(results):
    return {row.player.id: [mark.score for mark in row.marks] for row in results.standings}
