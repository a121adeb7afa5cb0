"""Runs the binary under evaluation and keeps what it printed."""

import argparse
import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

TIME_LIMIT_SECONDS = 300


@dataclass(frozen=True)
class Verdict:
    """What Surefoot said of a run. The evaluation decides whether it was right."""

    status: str
    reason: str
    duration_ms: int = 0


def executable(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not an executable; build it first")
    return Path(found).resolve()


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(text)


def add_options(parser: argparse.ArgumentParser, out: str) -> None:
    parser.add_argument("surefoot", type=executable, help="the binary to evaluate")
    parser.add_argument("--jobs", type=positive, default=1, help="runs at a time")
    parser.add_argument(
        "--out", type=Path, default=Path(out), help=f"where to keep each run ({out})"
    )


def run(
    surefoot: Path, arguments: Sequence[str], folder: Path, secrets: Mapping[str, str]
) -> Verdict:
    """Leaves `report.json` and `output.txt` in `folder`."""
    home = folder / "home"
    # What an earlier run remembered must not help this one.
    shutil.rmtree(home, ignore_errors=True)
    report, output = folder / "report.json", folder / "output.txt"
    with report.open("wb") as stdout, output.open("wb") as stderr:
        try:
            code = subprocess.run(
                [str(surefoot), "--json", *arguments],
                check=False,
                cwd=folder,
                env={**os.environ, **secrets, "SUREFOOT_HOME": str(home.resolve())},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                timeout=TIME_LIMIT_SECONDS,
            ).returncode
        except subprocess.TimeoutExpired:
            return Verdict("error", f"still running after {TIME_LIMIT_SECONDS} s")
    try:
        (scenario,) = json.loads(report.read_bytes())["scenarios"]
        return Verdict(scenario["status"], scenario["reason"], scenario["duration_ms"])
    except (ValueError, KeyError):
        return Verdict("error", f"exit code {code} and no report; see {output}")
