"""Would MiniLM settle the labelled steps for which the decider's words find nothing?

It takes the nearest label if that is near enough, and far enough ahead. Both limits
are chosen on five sources and judged on the sixth, in turn. It needs `onnxruntime`,
`tokenizers<0.23`, `huggingface_hub` and `numpy`, and downloads 23 MB.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from evals import binary

MODEL = "Xenova/all-MiniLM-L6-v2"
PRESSED = {"link", "tab", "treeitem", "menuitem", "button", "clickable"}
ROLES = {
    "Open": PRESSED,
    "Press": PRESSED,
    "Act": PRESSED,
    "Field": {"textbox", "searchbox", "spinbutton", "combobox"},
    "Toggle": {"checkbox", "switch", "radio"},
}
LIMITS = [
    (near / 20, lead / 20) for near in range(19, 7, -1) for lead in range(6, -1, -1)
]
QUOTED = r'("(?:[^"\\]|\\.)*")'
STEP = re.compile(rf'\] {QUOTED} on \{{"url":"([^"]*)"')
RANKED = re.compile(rf"\] ({'|'.join(ROLES)}) {QUOTED}: .* (None|Some\(.*\))$")


@dataclass(frozen=True)
class Guess:
    source: str
    similarity: float
    lead: float
    is_right: bool


def load_similarity() -> Callable[[str, str], float]:
    # Imported here, since no other evaluation needs them.
    numpy = import_module("numpy")
    fetch = import_module("huggingface_hub").hf_hub_download
    tokenizer = import_module("tokenizers").Tokenizer.from_file(
        fetch(MODEL, "tokenizer.json")
    )
    tokenizer.no_padding()
    model = import_module("onnxruntime").InferenceSession(
        fetch(MODEL, "onnx/model_quantized.onnx")
    )

    @cache
    def embed(text: str) -> Any:
        ids = numpy.array([tokenizer.encode(text).ids])
        inputs = {
            "input_ids": ids,
            "attention_mask": ids * 0 + 1,
            "token_type_ids": ids * 0,
        }
        mean = model.run(None, inputs)[0][0].mean(0)
        return mean / numpy.linalg.norm(mean)

    return lambda one, other: float(embed(one) @ embed(other))


def unanswered(surefoot: Path, labels: Path) -> dict[tuple[str, str], tuple[str, str]]:
    """By page and step: the purpose and phrase for which every control was ruled out."""
    with tempfile.TemporaryDirectory() as scratch:
        fit = [str(surefoot), "eval", "fit", str(labels), "--out", f"{scratch}/out"]
        variables = {**os.environ, "SUREFOOT_TRACE": "1"}
        trace = subprocess.run(
            fit, check=True, capture_output=True, text=True, env=variables
        ).stderr
    sought: dict[tuple[str, str], tuple[str, str]] = {}
    answered, key = set(), ("", "")
    for line in trace.splitlines():
        # Rust and JSON escape alike, but for the glyphs of icon fonts, which no step has.
        if step := STEP.search(line):
            key = (step[2], json.loads(step[1]))
        elif ranked := RANKED.search(line):
            sought.setdefault(key, (ranked[1], json.loads(ranked[2])))
            if ranked[3] == "None":
                answered.add(key)
    return {key: it for key, it in sought.items() if key not in answered and it[1]}


def guesses(surefoot: Path, labels: Path) -> Iterator[Guess]:
    similarity, sought = load_similarity(), unanswered(surefoot, labels)
    for path in sorted(labels.glob("*/*.labelled.json")):
        labelled = json.loads(path.read_bytes())
        for step in labelled["steps"]:
            found = sought.get((labelled["page"]["url"], step["step"]))
            if found is None or step["tied"]:
                continue
            phrase = re.sub("^(the|my|an?) ", "", found[1].lower())
            named: dict[str, set[int]] = {}
            for it in labelled["page"]["controls"]:
                name = it["name"] or it["caption"] or it["description"] or it["hints"]
                name = re.sub("[\ue000-\uf8ff:*]", "", name).strip().lower()
                if name and it["role"] in ROLES[found[0]]:
                    named.setdefault(name, set()).add(it["id"])
            ranked = sorted(
                ((similarity(phrase, it), it) for it in named), reverse=True
            )
            if ranked:
                (best, name), (rival, _) = [*ranked, (0.0, "")][:2]
                is_right = not named[name].isdisjoint(step["right"])
                yield Guess(path.parent.name, best, best - rival, is_right)


def taken(offered: list[Guess], limits: tuple[float, float]) -> list[bool]:
    return [
        it.is_right
        for it in offered
        if it.similarity >= limits[0] and it.lead >= limits[1]
    ]


def best_limits(offered: list[Guess], cost: int) -> tuple[float, float]:
    return max(
        LIMITS, key=lambda it: sum(1 if ok else -cost for ok in taken(offered, it))
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        "python3 -m evals.labels.embeddings", description=__doc__
    )
    parser.add_argument("surefoot", type=binary.executable)
    parser.add_argument("--labels", type=Path, default=Path("target/evals/labels"))
    options = parser.parse_args()
    offered = list(guesses(options.surefoot, options.labels))
    print(f"Words find nothing for {len(offered)} steps.")
    for cost in (10, 3):
        results: list[bool] = []
        for source in {it.source for it in offered}:
            limits = best_limits([it for it in offered if it.source != source], cost)
            results += taken([it for it in offered if it.source == source], limits)
        right, wrong = results.count(True), results.count(False)
        print(f"If a wrong choice costs {cost} stops: {right} right, {wrong} wrong")


main()
