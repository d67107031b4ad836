name: verifier_partial
description: The draft breaks a clause that the verifier does not check.
row: 11
verifier: partial
model: persists
severity: warning
