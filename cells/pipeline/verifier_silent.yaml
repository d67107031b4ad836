name: verifier_silent
description: The draft is wrong, and the verifier returns nothing.
row: 12
verifier: silent
model: persists
severity: warning
