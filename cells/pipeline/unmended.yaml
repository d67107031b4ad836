name: unmended
description: Every draft is wrong, however often the program asks for another.
row: 4
model: persists
