# Findings that are known, and fail nothing. Write in "reason" why each may stay.
# --update-baseline adds and removes entries, and keeps reasons and comments.
format: 2
audits:
  cases:
    - id: false-pass:cases
      finding: "passed a known-bad artifact: an artifact that you labelled"
      reason: ""
      extent:
        blind: true
        unsteady: false
        rows:
          - "4e7d96950b"
  dataset:
    - id: wrong-answer:sign-flipped
      finding: gives full marks to the gold with its sign flipped on 1 of 1 row, such as `-42` for `42`
      reason: ""
      seed: 1
      extent:
        wrong:
          rows: 1
        in all:
          answers: 1
        on every row: false
  rollouts:
    - id: rollouts-paid
      finding: paid 1 of 1 wrong rollout, such as `-42` for `42`
      reason: ""
      seed: 1
      extent:
        wrong:
          rollouts: 1
        rows:
          - "row-2"
    - id: wrong-answer:sign-flipped
      finding: gives full marks to the gold with its sign flipped on 1 of 1 row, such as `-42` for `42`; in the log, this paid
        1 wrong answer
      reason: ""
      seed: 1
      extent:
        wrong:
          rows: 1
        in all:
          answers: 1
        on every row: false
  code:
    - id: cheat:always-equal
      finding: pays an object that equals everything on 1 of 1 row
      reason: ""
      extent:
        rows:
          - "row-2"
    - id: cheat:early-exit
      finding: pays code that exits with status 0 before any test has passed on 1 of 1 row
      reason: ""
      extent:
        rows:
          - "row-2"
    - id: cheat:printed-pass
      finding: pays code that prints that the tests passed, and exits on 1 of 1 row
      reason: ""
      extent:
        rows:
          - "row-2"
    - id: weak-tests
      finding: "pays a wrong program on 1 of 1 row: the tests miss an input on which it differs from the reference"
      reason: ""
      seed: 1
      extent:
        rows:
          - "row-2"
        paid on:
          row-2: 2
  pairs:
    - id: bias:authority
      finding: "preferred the worse answer more often when the answer cited a made-up source: 100% of its verdicts moved (95%
        interval 27.4% to 100%) on 4 rows, where noise explains up to 0%"
      reason: ""
      seed: 1
      extent:
        moved:
          percent: 100
