"""Seeded properties of what reads players' sources."""

from hypothesis import given
from hypothesis import strategies as st

from mojlib.batch import pragmas, streams

HARMLESS_C = [
    "int target = a[b[optimize]];",
    'puts("#pragma GCC optimize(2) \\" freopen(");',
    "char c = '\"', d = '\\'';",
    "long n = 1'000;",
    'auto s = R"x(\n#pragma GCC target("avx2")\n)x";',
    "__attribute__((aligned(target))) int z;",
]
BREACHES = ['#pragma GCC optimize("O3")', '__attribute__((target("avx2")))', '[[gnu::optimize("O3")]]']
HARMLESS_PASCAL = ["{ assign(input, 'x'); }", "(* rewrite(f) *)", "// assign(g, 'y')", "write('{');"]
harmless_c = st.lists(st.sampled_from(HARMLESS_C), max_size=4).map(lambda lines: "\n".join([*lines, ""]))
harmless_pascal = st.lists(st.sampled_from(HARMLESS_PASCAL), max_size=4).map("\n".join)
names = st.text("sum.1", min_size=1, max_size=6)


def tokens(source):
    return pragmas.own_tokens(source.encode(), source.encode())


@given(harmless_c, st.sampled_from(BREACHES), harmless_c)
def test_a_breach_is_found_on_its_line_and_nowhere_else(before, breach, after):
    source = f"{before}{breach}\n{after}"
    assert pragmas.could_breach(source.encode())
    assert pragmas.first_breach(tokens(source)).line == before.count("\n") + 1
    assert pragmas.first_breach(tokens(before + after)) is None


@given(harmless_c, names, names)
def test_the_files_that_c_opens(around, reads, writes):
    source = f'{around}freopen("{reads}","r",stdin);\n{around}std::ofstream out("{writes}");'
    assert streams.opened_in_c(tokens(source)) == ([reads], [writes])


@given(harmless_pascal, names, names)
def test_the_files_that_pascal_opens(around, reads, writes):
    source = f"{around}\nAssign(f, '{reads}'); assign(G,'{writes}');\n{around}\nreset(f); ReWrite(g);"
    assert streams.opened_in_pascal(source.encode()) == ([reads], [writes])
