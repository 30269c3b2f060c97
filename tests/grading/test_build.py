import os
import shutil

import pytest

from mojlib.grading import cache
from mojlib.grading.grader import Grader
from mojlib.grading.problem import LanguageSettings, Protocol
from tests.grading import kit


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/mojlib"


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("filename", "source"),
    [
        ("a.c", f"// 求两倍的值\r\n{kit.C_42}"),
        ("a.py", "# 求两倍的值\r\nprint(42)"),
        (
            "a.java",
            "// 求两倍的值\r\nclass A { public static void main(String[] a) { System.out.print(42); } }",
        ),
    ],
    ids=["c", "python", "java"],
)
def test_an_editors_encoding_is_no_compile_error(grade, tmp_path, filename, source, encoding):
    assert grade(kit.problem(tmp_path), source.encode(encoding), filename).verdict == "AC"


def test_a_python_source_may_name_its_encoding(grade, tmp_path):
    assert (
        grade(kit.problem(tmp_path), "# coding: gbk\nprint(21 * len('两倍'))".encode("gbk")).verdict == "AC"
    )


@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_python_source_may_name_an_encoding_that_it_no_longer_has(grade, tmp_path, saved):
    source = "# -*- coding: gbk -*-\nprint(41 + len('中'))\n"
    assert grade(kit.problem(tmp_path), source.encode(saved)).verdict == "AC"


@pytest.mark.parametrize("filename", ["random.py", "-c.py", "../a b;$(x).PY"])
def test_a_files_name_changes_nothing(grade, tmp_path, filename):
    assert (
        grade(kit.problem(tmp_path), "import random; print(random.randint(42, 42))", filename).verdict == "AC"
    )


def test_classes_in_absurdly_deep_folders_are_the_teams_fault(grade, tmp_path):
    source = f"package {'.'.join('a' * 1500)}; class A {{ public static void main(String[] a) {{}} }}"
    assert grade(kit.problem(tmp_path), source, "a.java").verdict == "CE"
    assert grade(kit.problem(tmp_path), f"{source} // {tmp_path}", "a.java").verdict == "CE"


def test_including_an_answer_reveals_nothing(grade, tmp_path):
    problem = kit.problem(tmp_path, [("", "the_secret_answer")])
    result = grade(problem, f'#include "{problem.tests[0].answer}"', "a.c")
    assert result.verdict == "CE"
    assert "the_secret_answer" not in result.compiler_output


def test_a_compiler_cannot_include_the_previous_teams_program(tmp_path):
    with Grader(1) as grader:
        problem = kit.problem(tmp_path)
        assert grader.submit(kit.job(problem, kit.C_42, "a.c")).result().verdict == "AC"
        thief = kit.job(problem, f'asm(".incbin \\"/program/main\\""); // {tmp_path}\n{kit.C_42}', "a.c")
        result = grader.submit(thief).result()
    assert (result.verdict, "/program/main" in result.compiler_output) == ("CE", True)


def test_a_problem_may_replace_the_flags(grade, tmp_path):
    source = '#include <stdio.h>\nint main() { printf("%d", VALUE); }'
    for value, verdict in ((42, "AC"), (41, "WA")):
        settings = LanguageSettings("c", compile_flags=(f"-DVALUE={value}",))
        problem = kit.problem(tmp_path, language_settings=(settings,))
        assert grade(problem, source, "a.c").verdict == verdict


def test_builds_are_cached_and_verdicts_are_not(own_cache, tmp_path):
    with Grader(1) as grader:
        for answer, verdict in (("42", "AC"), ("43", "WA")):
            assert (
                grader.submit(kit.job(kit.problem(tmp_path, [("", answer)]), kit.C_42, "a.c"))
                .result()
                .verdict
                == verdict
            )
        for code, verdict in ((42, "AC"), (43, "WA")):
            problem = kit.problem(tmp_path, checker=kit.referee(tmp_path, Protocol.KATTIS, f"exit({code})"))
            assert grader.submit(kit.job(problem, kit.C_42, "a.c")).result().verdict == verdict
    assert len(list(own_cache.glob("builds/*"))) == 3


def test_a_cache_that_takes_no_writes_is_no_compile_error(own_cache, tmp_path):
    with Grader(1) as grader:
        shutil.rmtree(own_cache / "builds")
        (own_cache / "builds").touch()
        assert grader.submit(kit.job(kit.problem(tmp_path), kit.C_42, "a.c")).result().verdict == "AC"


def test_a_header_below_a_pragma_is_precompiled_when_it_comes_again(own_cache, tmp_path):
    kit.need("cpp")
    source = '// mine\n#pragma GCC optimize("O3")\n#include <bits/stdc++.h>\nint main() { std::cout << %d; }'
    small_library = LanguageSettings("cpp", compile_flags=("-std=c++98",))
    problem = kit.problem(tmp_path, language_settings=(small_library,))
    with Grader(1) as grader:

        def verdict(number):
            return grader.submit(kit.job(problem, source % number, "a.cpp")).result().verdict

        assert (verdict(41), len(list(own_cache.rglob("*.gch")))) == ("WA", 0)
        assert (verdict(42), len(list(own_cache.rglob("*.gch")))) == ("AC", 1)
        for path in own_cache.glob("prepared/*/all.h*"):
            path.unlink()
        assert verdict(43) == "WA"


def test_a_list_of_standard_headers_is_precompiled_the_third_time_and_declares_no_more(own_cache, tmp_path):
    kit.need("cpp")
    opening = "#include <cstdio>\r\n#include<cassert>\n\n#define NDEBUG\n#include <cassert>\n"
    problem = kit.problem(tmp_path)
    with Grader(1) as grader:

        def verdict(body):
            return (
                grader.submit(kit.job(problem, f"{opening}int main() {{ {body}; }}", "a.cpp"))
                .result()
                .verdict
            )

        assert (verdict('puts("40")'), verdict('puts("41")'), list(own_cache.rglob("*.gch"))) == (
            "WA",
            "WA",
            [],
        )
        assert (verdict('assert(0); puts("42")'), len(list(own_cache.rglob("*.gch")))) == ("AC", 1)
        assert verdict("std::vector<int> undeclared") == "CE"


def test_trimming_generated_tests_spares_those_that_a_worker_fetched(own_cache, monkeypatch):
    monkeypatch.setattr(cache, "MAX_TESTS_BYTES", 0)
    kept = cache.Cache()
    generated = kept.store_test_file(b"1 2")
    (fetched := own_cache / "tests" / "contest").mkdir(parents=True)
    for path in (generated, fetched):
        os.utime(path, (0, 0))
    kept.trim_test_files()
    assert (generated.exists(), fetched.exists()) == (False, True)
