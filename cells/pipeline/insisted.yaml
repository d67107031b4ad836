name: insisted
description: The verifier sees a wrong draft, and the model asks to send it all the same.
row: 9
model: insists
