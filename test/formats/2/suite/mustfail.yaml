baseline: baseline.yaml
defaults:
  cases: cases.csv
audits:
  - { name: sound, command: "grep -q Thank {}" }
  - { name: hollow, command: "true" }
