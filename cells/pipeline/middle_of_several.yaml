name: middle_of_several
description: The program sends three artifacts or more, and only the draft of one in the middle is wrong.
row: 4.6
model: strays
