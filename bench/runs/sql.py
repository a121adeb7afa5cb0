"""Runs the statements on stdin against the SQLite file given, and prints the last one's first row."""

import sqlite3
import sys

with sqlite3.connect(sys.argv[1]) as database:
    statements = [text for text in sys.stdin.read().split(";") if text.strip()]
    rows = [database.execute(statement).fetchone() for statement in statements]
print(*(rows[-1] or ()))
