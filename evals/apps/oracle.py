"""Decides from an app's stored records whether a task was done exactly once.

A record is a flat dict with a `kind` and a stable `id`. A task is a list of effects.
They must all be there, and no other record may differ from the seeded ones.
"""

import json
import sqlite3
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

Record = dict[str, object]
Key = tuple[str, str]
Records = dict[Key, Record]


def sql_records(database: Path, **queries: str) -> list[Record]:
    """Records from an SQLite file: one query per kind, each with an `id` column."""
    uri = f"{database.as_uri()}?mode=ro"
    with closing(sqlite3.connect(uri, uri=True, timeout=10)) as db:
        db.row_factory = sqlite3.Row
        return [
            {"kind": kind, **dict(row)}
            for kind, query in queries.items()
            for row in db.execute(query)
        ]


def differences(want: Record, got: Record) -> str:
    return ", ".join(
        f"{field} is {got.get(field)!r}, not {want.get(field)!r}"
        for field in sorted(want.keys() | got.keys())
        if want.get(field) != got.get(field)
    )


def brief(record: Record) -> str:
    return textwrap.shorten(json.dumps(record), 240)


class Effect(ABC):
    """Something a task does to the records of `kind` that match `where`."""

    def __init__(self, kind: str, where: Record, **fields: object) -> None:
        self.where: Record = {"kind": kind, **where}
        self.fields = fields

    def __str__(self) -> str:
        return brief(self.where)

    def matching(self, records: Records) -> list[Key]:
        return [key for key, it in records.items() if self.where.items() <= it.items()]

    def owns(self, before: Records, now: Records) -> list[Key]:
        return self.matching(before)

    @abstractmethod
    def problem(self, before: Records, now: Records) -> str | None: ...


class Added(Effect):
    """Exactly one new record matches `where`, and it has `fields`."""

    def owns(self, before: Records, now: Records) -> list[Key]:
        return [key for key in self.matching(now) if key not in before]

    def problem(self, before: Records, now: Records) -> str | None:
        keys = self.owns(before, now)
        if len(keys) != 1:
            return f"expected one new {self}, found {len(keys)}"
        wrong = differences(now[keys[0]] | self.fields, now[keys[0]])
        return f"new {self}: {wrong}" if wrong else None


class Changed(Effect):
    """The one seeded record that matches `where` has `fields`, and no other change."""

    def problem(self, before: Records, now: Records) -> str | None:
        (key,) = self.owns(before, now)
        if key not in now:
            return f"{self} is gone"
        wrong = differences(before[key] | self.fields, now[key])
        return f"{self}: {wrong}" if wrong else None


class Removed(Effect):
    """The one seeded record that matches `where` is gone."""

    def problem(self, before: Records, now: Records) -> str | None:
        (key,) = self.owns(before, now)
        return f"{self} is still there" if key in now else None


def keyed(records: list[Record]) -> Records:
    return {(str(record["kind"]), str(record["id"])): record for record in records}


def problems(
    effects: Sequence[Effect], seeded: list[Record], stored: list[Record]
) -> list[str]:
    before, now = keyed(seeded), keyed(stored)
    found = [problem for effect in effects if (problem := effect.problem(before, now))]
    owned = {key for effect in effects for key in effect.owns(before, now)}
    for key in sorted((before.keys() | now.keys()) - owned):
        if key not in before:
            found.append(f"unexpected new record {brief(now[key])}")
        elif key not in now:
            found.append(f"neighbour removed: {brief(before[key])}")
        elif wrong := differences(before[key], now[key]):
            found.append(f"neighbour changed: {brief(before[key])}: {wrong}")
    return found
