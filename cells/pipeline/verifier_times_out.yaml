name: verifier_times_out
description: The draft is wrong, and the verifier throws a time-out.
row: 6
verifier: times_out
model: persists
