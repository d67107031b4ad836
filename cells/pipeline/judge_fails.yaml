name: judge_fails
description: The draft is wrong, and the model that the verifier asks answers with an error.
row: 6.5
verifier: judge_fails
model: persists
