name: skipped
description: The model asks to send a wrong draft without verifying it.
row: 8
model: skips
