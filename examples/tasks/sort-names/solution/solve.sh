#!/bin/sh
sort names.txt > sorted.txt
