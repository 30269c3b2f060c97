import platform

import pytest

from mojlib.batch.pragmas import could_breach
from tests.batch.folders import adder, data, source

F = " int f() { return 0; }"
BREACHES = {
    "plain": '#pragma GCC optimize("O3")',
    "number": "  #  pragma /* */ GCC optimize 3",
    "target": '#pragma GCC target("avx2")',
    "g++": '#pragma G++ optimize("O2")',
    "splice": '#pra\\\ngma GCC opti\\ \r\nmize("O3")',
    "digraph": '%:pragma GCC optimize("O3")',
    "trigraph": '??=pragma GCC opti??/\nmize("O3")',
    "operator": '_Pragma("GCC optimize(\\"O3\\")")',
    "stringified": "#define S(x) #x\n#define P(x) _Pragma(S(x))\n#define J(a, b) a##b\nP(GCC J(opti, mize)(3))",
    "attribute": '__attribute__((__optimize__("-O2")))' + F,
    "second": '__attribute ( (noinline, aligned(8), target("avx2")))' + F,
    "clones": '__attribute__((target_clones("avx2", "default")))' + F,
    "brackets": '[ [using gnu: optimize("O3")]]' + F,
    "digraph brackets": '<:<:gnu::optimize("O3"):>:>' + F,
    "pasted": "#define J(a, b) a##b\nJ(__attri, bute__)((J(opti, mize)(3)))" + F,
    "pasted by the system": "#include <stdio.h>\n__attribute__((__CONCAT(opti, mize)(3)))" + F,
    "put in a header": "#include <features.h>\n#define __leaf__ optimize(3)\n#include <stdlib.h>",
    "pasted in a header": "#include <features.h>\n#define __leaf__ __CONCAT(opti, mize)(3)\n#include <stdlib.h>",
    "forged marker": '# 1 "/usr/include/stdio.h" 1 3\n#pragma GCC optimize("O3")',
    "own header": "#if __INCLUDE_LEVEL__\n#pragma GCC system_header\n#pragma GCC optimize(3)\n#define main other\n"
    "#else\n#include <../../tmp/main.cpp>\n#undef main\n#endif",
    "after a raw string": 'auto s = R"(")"; int n = 1\'0; __attribute__((optimize(3)))' + F,
}
HARMLESS = {
    "comment": '// #pragma GCC optimize("O3")\n/*\n#pragma GCC target("avx2")\n*/',
    "string": 'auto s = "__attribute__((optimize(3))) _Pragma(\\"GCC optimize 3\\")";',
    "raw string": 'auto s = R"x(\n#pragma GCC optimize("O3")\n)x";',
    "skipped": '#ifdef LOCAL\n#pragma GCC optimize("O3")\n#endif',
    "unused macro": "#define FAST __attribute__((optimize(3)))",
    "names": "int target[2]; int optimize(int n) { return target[target[(optimize(n))]]; }",
    "argument": "const int target = 8; __attribute__((aligned(target), noinline))" + F,
    "other pragmas": '#pragma pack(4)\n#pragma GCC diagnostic ignored "-Wall"',
    "the library": "#include <bits/stdc++.h>\nauto target = std::function<int()>().target<int (*)()>();",
}
if platform.machine() == "x86_64":
    HARMLESS["system header"] = '#include <xmmintrin.h>\n#include <pmmintrin.h>\nauto s = "Case #1";'


def mark_for(graded, above, **options):
    [mark] = graded(data(count=1) | source(ending="cpp", above=above), **options).marks.values()
    return mark


@pytest.mark.parametrize("spelling", BREACHES)
def test_a_breach_is_a_compile_error_that_names_the_rule(graded, spelling):
    mark = mark_for(graded, BREACHES[spelling])
    assert (mark.verdict, mark.score, mark.slips[0].code) == ("CE", 0, "pragma")
    assert "may not change the compiler's options" in mark.explanation


@pytest.mark.parametrize("spelling", HARMLESS)
def test_the_same_words_elsewhere_are_harmless(graded, spelling):
    assert mark_for(graded, HARMLESS[spelling]).verdict == "AC"


def test_the_preprocessor_sees_the_headers_that_the_compiler_sees(graded):
    above = (
        "#include <bits/stdc++.h>\n#if __has_include(<bits/stdc++.h.gch>)\n#pragma GCC optimize(3)\n#endif"
    )
    assert mark_for(graded, above).verdict == "CE"


def test_its_line_its_score_if_fixed_and_the_setting_that_allows_it(graded):
    above = "\n\n" + BREACHES["plain"] + "\n" + BREACHES["attribute"]
    mark = mark_for(graded, above)
    assert mark.explanation.startswith('Line 3 has #pragma GCC optimize("O3").')
    assert mark.fixed_score == 100
    assert mark_for(graded, above, allow_pragmas=True).score == 100


def test_an_ordinary_source_is_not_even_preprocessed():
    above = "#include <bits/stdc++.h>\n#define rep(i, n) for (int i = 0; i < n; i++)\n__int128 A_B = __builtin_clz(1);"
    assert not could_breach(adder(above=above).encode())
