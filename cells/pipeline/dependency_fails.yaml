name: dependency_fails
description: The draft is wrong, and each outbound call of the verifier is refused.
row: 6.6
verifier: dependency_fails
failure: refused
model: persists
