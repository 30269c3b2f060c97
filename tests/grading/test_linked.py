"""A submission that is linked with the jury's sources cannot read them."""

import re

import pytest

from mojlib.grading.problem import LanguageSettings
from tests.grading import kit

SECRET = "the answer is doubled"
C = {
    "twice.h": "int twice(int);",
    "grader.c": f'#include <stdio.h>\n#include "twice.h"\nint TOKEN = 7; // {SECRET}\n'
    'int main() { printf("%d", twice(21)); }',
    "grader.py": f"# {SECRET}",
}


def linked(folder, files, main_file=""):
    beside = tuple(kit.file(folder, name, text) for name, text in files.items())
    return kit.problem(
        folder,
        language_settings=(LanguageSettings("*", files=beside, run_files=beside, main_file=main_file),),
    )


@pytest.mark.parametrize(
    "source", ['char TOKEN;\n#include "grader.c"', '#include "grader.py"', 'asm(".incbin \\"grader.c\\"");']
)
def test_the_jurys_sources_are_not_there_when_c_is_compiled(grade, tmp_path, source):
    result = grade(linked(tmp_path, C), source + "\nint twice(int n) { return 2 * n; }", "source.c")
    assert result.verdict == "CE"
    assert "No such file" in result.compiler_output or "not found" in result.compiler_output
    assert SECRET not in result.compiler_output


@pytest.mark.parametrize("filename", ["source.py", "source.pypy"])
def test_a_python_driver_is_there_only_as_bytecode(grade, tmp_path, filename):
    driver = f"# {SECRET}\nimport helper\nif __name__ == '__main__': exec(open('/program/{filename}').read())"
    problem = linked(
        tmp_path, {"driver.py": driver, "helper.py": f"N = 42  # {SECRET}", "a.c": SECRET}, "driver.py"
    )
    source = (
        "import glob\nfiles = [open(name, 'rb').read() for name in glob.glob('/program/*') + glob.glob('*.*')]\n"
        f"print(helper.N + sum({SECRET[::-1].encode()}[::-1] in text for text in files))"
    )
    assert grade(problem, source, filename).verdict == "AC"


def test_a_grader_that_needs_the_submission_is_not_quoted(grade, tmp_path):
    grader = f'#include <stdio.h>\n#include "source.c"\nint main() {{ printf("%d", twice(21)); }} // {SECRET}'
    problem = linked(tmp_path, {"grader.c": grader})
    right, clashing, reading = (
        grade(problem, source, "source.c")
        for source in (
            "static int twice(int n) { return 2 * n; }",
            "static int twice;",
            '#include "grader.c"',
        )
    )
    assert (right.verdict, clashing.verdict, reading.verdict) == ("AC", "CE", "CE")
    assert "twice" in clashing.compiler_output
    assert SECRET not in clashing.compiler_output
    assert "may not use" in reading.compiler_output


@pytest.mark.parametrize(("ending", "directive"), [("c", '.inc" "lude'), ("cpp", '.inc" "bin')])
def test_nor_can_the_assembler_read_it(grade, tmp_path, ending, directive):
    grader = (
        f'#include <stdio.h>\n#include "own.{ending}"\nint main() {{ printf("%d", twice(21)); }} // {SECRET}'
    )
    problem = linked(tmp_path, {f"grader.{ending}": grader})
    right = "static int twice(int n) { return 2 * n; }"
    assert grade(problem, right, f"own.{ending}").verdict == "AC"
    result = grade(problem, f'asm("{directive} \\"grader.{ending}\\"");\n{right}', f"own.{ending}")
    assert (result.verdict, "printf" in result.compiler_output) == ("CE", False)
    assert re.search("can't open|not found", result.compiler_output)


def test_rust_may_not_use_the_assembler_by_another_name(grade, tmp_path):
    problem = linked(tmp_path, {"main.rs": "mod own;\nfn main() {}"}, "main.rs")
    source = 'use std::arch::global_asm as other;\nother!(".incbin \\"main.rs\\"");'
    assert "may not use" in grade(problem, source, "own.rs").compiler_output


def test_a_jurys_file_replaces_a_submission_of_its_name(grade, tmp_path):
    result = grade(linked(tmp_path, C), "int twice(int n) { return 2 * n; }", "grader.c")
    assert (result.verdict, "twice" in result.compiler_output) == ("CE", True)


@pytest.mark.parametrize(
    ("driver", "text", "filename", "source"),
    [
        ("grader.c", '#include "own.c"\nint main() {{\treturn twice(21); }}\t// {}', "own.c", "int twice;"),
        ("main.rs", "mod own;\nfn main() {{\town::twice(21); }}\t// {}", "own.rs", "pub fn twice() {}"),
    ],
)
def test_a_line_that_the_compiler_would_reshape_is_not_quoted(
    grade, tmp_path, driver, text, filename, source
):
    result = grade(linked(tmp_path, {driver: text.format(SECRET)}, driver), source, filename)
    assert (result.verdict, "error" in result.compiler_output) == ("CE", True)
    assert SECRET not in result.compiler_output


PASCAL_GRADER = "uses own;\nconst TOKEN_7 = 7;\nbegin writeln(twice(21)) end."
PASCAL_UNIT = (
    "unit own; {$I-} interface function twice(n: longint): longint; implementation\n%s\n"
    "function twice(n: longint): longint; begin twice := 2 * n end; end."
)


@pytest.mark.parametrize("directive", ["{$I grader}", "(*$include 'GRADER'*)", "{$R+,i\n  grader }"])
def test_pascal_may_not_include_the_jurys_source_by_any_spelling(grade, tmp_path, directive):
    problem = linked(tmp_path, {"grader.pas": PASCAL_GRADER}, "grader.pas")
    assert grade(problem, PASCAL_UNIT % "{$I+}", "own.pas").verdict == "AC"
    assert "may not use" in grade(problem, PASCAL_UNIT % directive, "own.pas").compiler_output


@pytest.mark.parametrize(
    ("driver", "text", "filename", "source"),
    [
        (
            "grader.java",
            "class grader {{ public static void main(String[] a) {{ own.twice(21); }} }} // {}",
            "own.java",
            "class own {}",
        ),
        ("grader.go", "package main\nfunc main() {{ twice(21) }} // {}", "own.go", "package main"),
    ],
    ids=["java", "go"],
)
def test_java_and_go_quote_no_line_of_the_jurys(grade, tmp_path, driver, text, filename, source):
    result = grade(linked(tmp_path, {driver: text.format(f"{SECRET}, não é?")}, driver), source, filename)
    assert (result.verdict, "twice" in result.compiler_output) == ("CE", True)
    assert SECRET not in result.compiler_output
