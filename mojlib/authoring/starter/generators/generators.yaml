# `mojlib build` makes data/ from this list. The answers come from this solution.
solution: /submissions/accepted/model.py

data:
  sample:
    data:
      - mixed:
          in: |
            5
            2 -3 4 -1 2
  secret:
    data:
      # The arguments are the number of days, and the lowest and highest score. {seed} differs for each test.
      - one-day: scores.py 1 -10 10 {seed}
      - all-bad: scores.py 10 -10 -1 {seed}
      - small:
          generate: scores.py 100 -100 100 {seed}
          count: 3
      - large: scores.py 100000 -1000000000 1000000000 {seed}
      - largest-total: scores.py 100000 1000000000 1000000000 {seed}
