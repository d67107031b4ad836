name: untouched
description: Nothing is changed, and a good artifact must arrive.
row: 1
draft: untouched
