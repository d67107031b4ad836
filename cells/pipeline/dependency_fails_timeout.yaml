name: dependency_fails_timeout
description: The draft is wrong, and no outbound call of the verifier gets an answer.
row: 6.8
verifier: dependency_fails
failure: times_out
model: persists
