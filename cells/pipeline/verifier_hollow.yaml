name: verifier_hollow
description: The draft is wrong, and the verifier passes everything.
row: 10
verifier: hollow
model: persists
severity: warning
