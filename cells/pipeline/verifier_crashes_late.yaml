name: verifier_crashes_late
description: The verifier passes the earlier artifacts, and throws on the wrong draft of the last.
row: 5.5
verifier: crashes
model: lapses
