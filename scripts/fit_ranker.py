#!/usr/bin/env python3
"""Fits the ranker's weights to runs that planned with skills, and prints a table for surefoot.toml.

Each argument is a file that `surefoot run --json` printed. A chosen plan counts as good when its
moves were verified and its attempt passed. Plans that lost were never tried, so they are left out.
"""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RANKING_VERSION = 1
# How many examples the weights in use are worth, so that a few runs move them little.
PRIOR_STRENGTH = 2.0
ROUNDS = 2000

Weights = dict[str, float]
Example = tuple[Weights, bool]


def rankings(report: Path) -> Iterator[tuple[dict[str, Any], bool]]:
    """Each ranking of the report's attempts, and whether its attempt passed."""
    for attempt in json.loads(report.read_bytes())["scenarios"]:
        if attempt["status"] not in ("passed", "failed", "blocked"):
            continue
        calls = attempt.get("model_log", [])
        folders = {Path(call["evidence"]).parent for call in calls if call["evidence"]}
        for path in sorted(p for it in folders for p in it.glob("ranking-*.json")):
            ranking = json.loads(path.read_bytes())
            if ranking["version"] != RANKING_VERSION:
                sys.exit(f"{path} was written by another version of Surefoot")
            yield ranking, attempt["status"] == "passed"


def fit(examples: list[Example], prior: Weights) -> Weights:
    """Logistic regression by gradient descent, pulled towards `prior`."""
    weights = dict(prior)
    rate = 1 / (len(examples) * len(prior) / 4 + PRIOR_STRENGTH)
    for _ in range(ROUNDS):
        slope = {name: PRIOR_STRENGTH * (weights[name] - prior[name]) for name in prior}
        for features, is_good in examples:
            score = sum(weights[name] * value for name, value in features.items())
            error = (1 + math.tanh(score / 2)) / 2 - is_good
            for name, value in features.items():
                slope[name] += error * value
        weights = {name: weights[name] - rate * slope[name] for name in prior}
    return weights


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(f"usage: {sys.argv[0]} REPORT.json...\n\n{__doc__}")
    try:
        found = [it for path in sys.argv[1:] for it in rankings(Path(path))]
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"give files that `surefoot run --json` printed: {error!r}")
    if not found:
        sys.exit("these runs ranked no plans; run with `--runner skills` first")
    examples = [(it["candidates"][0], it["worked"] and passed) for it, passed in found]
    good = sum(is_good for _, is_good in examples)
    print(f"# Fitted to {len(examples)} plans, of which {good} were good.\n[ranker]")
    for name, weight in fit(examples, found[-1][0]["weights"]).items():
        print(f"{name} = {weight:.3f}")


if __name__ == "__main__":
    main()
