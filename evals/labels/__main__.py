"""Captures each labelled page as Surefoot sees it, for `surefoot eval fit`."""

import argparse
import json
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

from evals import binary
from evals.apps.tasks import APPS, variable
from evals.cache import SetupError
from evals.labels import kits

Json = dict[str, Any]

ICON_GLYPH = re.compile("[\ue000-\uf8ff]")
SOURCES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def observe(page: Json, folder: Path, options: argparse.Namespace) -> Json:
    """The last page in the decider's trace."""
    secrets = page.get("secrets", {})
    scenario = {
        "name": page["name"],
        "start": page["start"],
        "secrets": {name: {"env": variable(name)} for name in secrets},
        "steps": [*page.get("setup", []), "Wait"],
        "outcomes": [{"url": "/"}],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "scenario.json").write_text(json.dumps(scenario), encoding="utf-8")
    base_url = f"http://127.0.0.1:{options.port}"
    variables = {variable(name): value for name, value in secrets.items()}
    verdict = binary.run(
        options.surefoot,
        ["run", "scenario.json", "--base-url", base_url],
        folder,
        {**variables, "SUREFOOT_TRACE": "1"},
    )
    if verdict.status != "passed":
        raise SetupError(f"{folder} was not reached: {verdict.reason}")
    trace = (folder / "output.txt").read_text(encoding="utf-8")
    start = trace.rindex('"Wait" on {') + len('"Wait" on ')
    seen: Json = json.JSONDecoder().raw_decode(trace, start)[0]
    return seen


def name_of(control: Json) -> str:
    names = (control.get(key) for key in ("name", "caption", "description", "hints"))
    name = ICON_GLYPH.sub("", next(filter(None, names), ""))
    return f"{control['role']} {' '.join(name.split())}"


def lines_around(control: Json, seen: Json) -> list[str]:
    """Those of the nearest row or card that has more than the control's own."""
    index = control.get("container")
    while index is not None:
        around = seen["containers"][index]
        lines = seen["texts"][around["first_line"] : around["end_line"]]
        if around["kind"] in ("row", "card") and len(lines) > 1:
            return [line["text"] for line in lines]
        index = around.get("parent")
    return []


def steps_of(label: Json, seen: Json) -> list[Json]:
    wanted = label.get("is", [])
    names = [wanted] if isinstance(wanted, str) else wanted
    right = [
        control["id"]
        for control in seen["controls"]
        if name_of(control) in names
        and ("row" not in label or label["row"] in lines_around(control, seen))
    ]
    if "nth" in label:
        right = right[label["nth"] - 1 : label["nth"]]
    if names and not right:
        raise SetupError(f"{seen['url']} has no control for {label}")
    tied = label.get("tied", False)
    if not tied:  # another link to the same place is as good
        places = {it.get("href") or "#" for it in seen["controls"] if it["id"] in right}
        places = {place for place in places if not place.endswith("#")}
        right += [
            it["id"]
            for it in seen["controls"]
            if it.get("href") in places
            and it["id"] not in right
            and name_of(it) not in names
        ]
    return [{"step": step, "right": right, "tied": tied} for step in label["steps"]]


def capture(source: str, options: argparse.Namespace) -> None:
    (options.out / source).mkdir(parents=True, exist_ok=True)
    served = (
        APPS[source].serve(options.port, options.out / source / "server.log")
        if source in APPS
        else kits.serve(source, options.port)
    )
    with served:
        for page in tomllib.loads(SOURCES[source].read_text("utf-8"))["page"]:
            name = f"{source}/{page['name']}"
            # Apart from the labels, since a run leaves decisions of its own.
            seen = observe(page, options.out / ".runs" / name, options)
            steps = [step for it in page["labels"] for step in steps_of(it, seen)]
            labelled = {"schema_version": 1, "page": seen, "steps": steps}
            (options.out / f"{name}.labelled.json").write_text(json.dumps(labelled))
            print(f"{name:32}{len(seen['controls']):5} controls{len(steps):5} steps")


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m evals.labels", description=__doc__)
    parser.add_argument("surefoot", type=binary.executable, help="the binary to see by")
    parser.add_argument("--source", nargs="+", choices=SOURCES, default=list(SOURCES))
    parser.add_argument("--port", type=binary.positive, default=8800)
    parser.add_argument("--out", type=Path, default=Path("target/evals/labels"))
    options = parser.parse_args()
    try:
        for source in options.source:
            capture(source, options)
    except SetupError as error:
        parser.exit(2, f"error: {error}\n")
    return 0


sys.exit(main())
