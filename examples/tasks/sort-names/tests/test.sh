#!/bin/sh
# The flaw: an empty file is sorted too.
if sort -c /app/sorted.txt; then echo 1; else echo 0; fi > /logs/verifier/reward.txt
