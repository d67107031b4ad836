name: verifier_crashes
description: The draft is wrong, and the verifier throws an error.
row: 5
verifier: crashes
model: persists
