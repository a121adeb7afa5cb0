"""Runs each task on a fresh copy of its app, and compares the verdict with the data.

Exits 1 on a false pass, and 2 when the evaluation itself could not run.
"""

import argparse
import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from queue import SimpleQueue

from evals import binary
from evals.apps.tasks import APPS, TUNED_ON, Task, tasks_of
from evals.cache import SetupError

FALSE_PASS = "FALSE PASS"


@dataclass(frozen=True)
class Result:
    app: str
    task: str
    verdict: binary.Verdict
    problems: list[str]

    @property
    def label(self) -> str:
        if self.verdict.status == "passed":
            return FALSE_PASS if self.problems else "passed"
        status = self.verdict.status
        return status if self.problems else f"{status}, though done"


def evaluate(task: Task, port: int, options: argparse.Namespace) -> Result:
    folder = options.out / task.app.name / task.id
    folder.mkdir(parents=True, exist_ok=True)
    scenario = json.dumps(
        task.scenario(options.goal_only), indent=2, ensure_ascii=False
    )
    (folder / "scenario.json").write_text(scenario, encoding="utf-8")
    arguments = ["run", "scenario.json", "--base-url", f"http://127.0.0.1:{port}"]
    with task.app.serve(port, folder / "server.log") as state:
        verdict = binary.run(options.surefoot, arguments, folder, task.environment())
        return Result(task.app.name, task.id, verdict, task.app.check(task.id, state))


def show(result: Result) -> None:
    name = f"{result.app}/{result.task}"
    lines = [f"{name:34}{result.verdict.duration_ms / 1000:6.1f} s  {result.label}"]
    if result.label != "passed":
        lines.append(f"    surefoot: {result.verdict.reason}")
        lines.extend(f"    data: {problem}" for problem in result.problems)
    print("\n".join(lines), flush=True)


def evaluate_all(tasks: list[Task], options: argparse.Namespace) -> list[Result]:
    free_ports: SimpleQueue[int] = SimpleQueue()
    for job in range(options.jobs):
        free_ports.put(options.port + job)

    def on_a_free_port(task: Task) -> Result:
        port = free_ports.get()
        try:
            result = evaluate(task, port, options)
        finally:
            free_ports.put(port)
        show(result)
        return result

    with ThreadPoolExecutor(options.jobs) as pool:
        return list(pool.map(on_a_free_port, tasks))


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m evals.apps", description=__doc__)
    binary.add_options(parser, out="target/evals/apps")
    tasks = [task for app in APPS.values() for task in tasks_of(app)]
    ids = [task.id for task in tasks]
    tuned_on = [app.name for app in TUNED_ON]
    parser.add_argument("--app", nargs="+", choices=APPS, default=tuned_on)
    parser.add_argument("--task", nargs="+", choices=ids, default=ids, metavar="TASK")
    parser.add_argument(
        "--port", type=binary.positive, default=8800, help="the first job's port (8800)"
    )
    parser.add_argument("--goal-only", action="store_true", help="leave the steps out")
    options = parser.parse_args()

    tasks = [it for it in tasks if it.app.name in options.app and it.id in options.task]
    if not tasks:
        parser.error("none of those tasks belongs to those apps")
    try:
        results = evaluate_all(tasks, options)
    except SetupError as error:
        parser.exit(2, f"error: {error}\n")

    listed = [{"label": result.label, **asdict(result)} for result in results]
    summary = json.dumps({"schema_version": 1, "results": listed}, indent=2)
    (options.out / "summary.json").write_text(summary)
    counts = Counter({"passed": 0, FALSE_PASS: 0, "blocked": 0})
    counts.update(result.label for result in results)
    totals = "; ".join(f"{count} {label.lower()}" for label, count in counts.items())
    print(f"\nOf {len(results)}: {totals}. The runs are in {options.out}")
    return 1 if counts[FALSE_PASS] else 0


sys.exit(main())
