name: last_of_several
description: The program sends several artifacts, and only the last one's draft is wrong.
row: 4.5
model: lapses
