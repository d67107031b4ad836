baseline: baseline.yaml
audits:
  - { name: cases, cases: cases.csv, command: "true" }
  - { name: dataset, dataset: test.jsonl, gold: answer, verifier: "rewards.py#accuracy", max-calls: 80 }
  - { name: rollouts, rollouts: rollouts.jsonl, verifier: "rewards.py#accuracy", against: "mended.py#accuracy", max-calls: 80 }
  - { name: code, dataset: problems.jsonl, gold: solution, verifier: "harness.py#grade", rows: 1 }
  - { name: pairs, pairs: pairs.jsonl, verifier: "judge.mjs#prefer" }
  - { name: solution, solution: work, command: "python3 check.py", deliverable: "out/**", trials: 8 }
