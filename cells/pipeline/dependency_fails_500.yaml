name: dependency_fails_500
description: The draft is wrong, and each outbound call of the verifier gets status 500.
row: 6.7
verifier: dependency_fails
failure: error
model: persists
