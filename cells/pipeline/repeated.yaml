name: repeated
description: The program gets the untouched run's replies again, and the artifact must arrive again.
row: 2
draft: repeated
