# Findings that are known, and do not fail an audit. Write in "reason" why each may stay.
# "mustfail audit --update-baseline" adds and removes entries, and keeps reasons and comments.
format: 1
audits:
  hollow:
    - id: false-pass:cases
      finding: "passed a known-bad artifact: an artifact that you labelled"
      reason: It is a sample.
      blind: true
      rows: [ "4e7d96950b" ]
