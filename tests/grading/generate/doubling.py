"""A small package whose programs are shell scripts, which start quickly and need no compiler."""

from tests.formats.samples import write

LIST = """\
solution: /submissions/accepted/twice.sh
data:
  sample:
    data:
      - '': {in: '1'}
  secret:
    data:
      - small: say.sh 2
      - large: say.sh 30
"""
FILES = {
    "problem.yaml": "name: Twice\nlimits: {time_limit: 1}\n",
    "generators/generators.yaml": LIST,
    "generators/say.sh": "echo $1\n",
    "submissions/accepted/twice.sh": "read n; echo $((2 * n))\n",
    "input_validators/range.sh": "read n; [ $n -ge 0 -a $n -le 1000 ] && exit 42; echo out of range >&2; exit 43\n",
}
RIGHT_PYTHON = "print(2 * int(input()))\n"
WEAK_PYTHON = "print(2 * min(int(input()), 30))\n"  # it passes the tests


def doubling(folder, changes=None):
    return write(folder, FILES | (changes or {}))


def contents(problem):
    return {test.name: (test.input.read_text(), test.answer.read_text()) for test in problem.tests}
