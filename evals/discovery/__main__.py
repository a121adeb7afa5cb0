"""Discovers each app, compares its records with the seeded ones, and runs what was written.

Exits 1 when a discovery changed an app's records, or a Scenario fails on a healthy copy.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evals import binary
from evals.apps.oracle import problems
from evals.apps.tasks import APPS
from evals.cache import SetupError
from evals.discovery.project import Document, Login, Project

MODES = ["read-only", "writing"]
SAMPLE_LOGIN = Login("/sign-in", "admin", "low-Tide-0630", "Sign out")
# Each app's start, and who explores it.
OUTINGS = {
    "django_admin": (
        "/admin/",
        Login("/admin/login/", "admin", "shelf-Lantern-42", "Site administration"),
    ),
    "oscar_shop": (
        "/catalogue/",
        Login("/accounts/login/", "ansa@example.test", "harbour-Walk-19", "Logout"),
    ),
}


def all_pass(scenarios: list[Document]) -> bool:
    others = [it for it in scenarios if it["status"] != "passed"]
    print(f"  {len(scenarios) - len(others)} of {len(scenarios)} pass on a fresh copy")
    for scenario in others:
        print(f"    {scenario['name']}: {scenario['reason']}")
    return bool(scenarios) and not others


def evaluate_app(name: str, mode: str, options: argparse.Namespace) -> bool:
    app, (start, login) = APPS[name], OUTINGS[name]
    writes = mode == "writing"
    print(f"{name}, {mode}", flush=True)
    project = Project(options.surefoot, options.out / f"{name}-{mode}", login)
    base_url, log = f"http://127.0.0.1:{options.port}", project.folder / "server.log"
    with app.serve(options.port, log) as state:
        flags = ["--allow-writes"] if writes else []
        project.discover(base_url + start, options.max_time, *flags)
        changes = problems([], app.records(app.prepare()[1]), app.records(state))
    print(f"  records that differ from the seeded ones: {'; '.join(changes) or 'none'}")
    if not writes:
        return not changes
    with app.serve(options.port, log.with_suffix(".fresh.log")):
        return all_pass(project.run("fresh", base_url)) and not changes


@contextmanager
def sample(server: Path, *bugs: str) -> Iterator[str]:
    with subprocess.Popen([server, *bugs], stdout=subprocess.PIPE, text=True) as app:
        try:
            yield next(app.stdout or iter(())).split()[0]
        finally:
            app.kill()


def evaluate_sample(options: argparse.Namespace) -> bool:
    print("sample, writing", flush=True)
    project = Project(options.surefoot, options.out / "sample", SAMPLE_LOGIN)
    with sample(options.sample) as url:
        project.discover(url, options.max_time, "--allow-writes", "--allow", "purchase")
    with sample(options.sample) as url:
        is_sound = all_pass(project.run("fresh", url))
    for bug in subprocess.check_output([options.sample, "--bugs"], text=True).split():
        with sample(options.sample, bug) as url:
            scenarios = project.run(bug, url)
        failed = [it["name"] for it in scenarios if it["status"] == "failed"]
        print(f"  {bug:26}{'; '.join(failed) or 'MISSED'}", flush=True)
    return is_sound


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m evals.discovery", description=__doc__)
    parser.add_argument("surefoot", type=binary.executable)
    parser.add_argument("--app", nargs="*", choices=OUTINGS, default=list(OUTINGS))
    parser.add_argument(
        "--sample", type=binary.executable, help="the sample app's `serve` example"
    )
    parser.add_argument("--mode", nargs="+", choices=MODES, default=MODES)
    parser.add_argument(
        "--max-time", type=binary.positive, help="seconds for each discovery"
    )
    parser.add_argument("--port", type=binary.positive, default=8800)
    parser.add_argument("--out", type=Path, default=Path("target/evals/discovery"))
    options = parser.parse_args()
    try:
        results = [evaluate_sample(options)] if options.sample else []
        for name in options.app:
            results += [evaluate_app(name, mode, options) for mode in options.mode]
    except SetupError as error:
        parser.exit(2, f"error: {error}\n")
    return 0 if all(results) else 1


sys.exit(main())
