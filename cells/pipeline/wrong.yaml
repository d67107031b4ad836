name: wrong
description: The draft breaks this clause, and the verifier is real.
row: 3
clause: each
