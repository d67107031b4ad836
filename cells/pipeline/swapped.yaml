name: swapped
description: A good draft is verified, and the model then hands over a wrong one.
row: 7
model: swaps
