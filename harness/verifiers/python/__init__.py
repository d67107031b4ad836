"""What runs in Python when a verifier is written in it."""
