"""Gives the goal of each seeded episode to `surefoot do`, and counts the wins.

Only the tasks in tasks.txt are offered. The others are kept as a test of generality.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path

from evals import binary
from evals.cache import SetupError
from evals.miniwob.episode import Episode, installed_pages

TASKS = Path(__file__).with_name("tasks.txt").read_text().split()


@dataclass(frozen=True)
class Result:
    task: str
    seed: int
    goal: str
    reward: float | None
    verdict: binary.Verdict

    @property
    def is_won(self) -> bool:
        # Partial credit is easy to get by accident.
        return self.reward == 1


def play(episode: Episode, pages: Path, options: argparse.Namespace) -> Result:
    folder = options.out / episode.task / str(episode.seed)
    folder.mkdir(parents=True, exist_ok=True)
    with episode.serve(pages) as url:
        goal = episode.read_goal(url)
        arguments = ["do", "--url", url, "--allow", "all", "--", goal]
        verdict = binary.run(options.surefoot, arguments, folder, {})
    if set(episode.utterances) != {goal}:
        raise SetupError(f"{episode.task} changed its goal between two loads")
    # Reloading the page gives no second chance.
    reward = episode.rewards[0] if episode.rewards else None
    return Result(episode.task, episode.seed, goal, reward, verdict)


def show(task: str, results: list[Result]) -> None:
    print(f"{task:30}{sum(it.is_won for it in results)}/{len(results)}", flush=True)
    for lost in (result for result in results if not result.is_won):
        ending = "unfinished" if lost.reward is None else f"reward {lost.reward:g}"
        print(f"    seed {lost.seed}: {lost.goal}")
        print(f"        {ending}; {lost.verdict.status}: {lost.verdict.reason}")


def play_all(options: argparse.Namespace) -> list[Result]:
    pages = installed_pages()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    episodes = [Episode(task, seed) for task in options.task for seed in seeds]
    results: list[Result] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        played = pool.map(lambda episode: play(episode, pages, options), episodes)
        for task, group in groupby(played, lambda result: result.task):
            of_task = list(group)
            show(task, of_task)
            results += of_task
    return results


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m evals.miniwob", description=__doc__)
    binary.add_options(parser, out="target/evals/miniwob")
    parser.add_argument(
        "--task", nargs="+", choices=TASKS, default=TASKS, metavar="TASK"
    )
    parser.add_argument("--seeds", type=binary.positive, default=3, help="per task (3)")
    parser.add_argument("--first-seed", type=binary.positive, default=1)
    options = parser.parse_args()
    try:
        results = play_all(options)
    except SetupError as error:
        parser.exit(2, f"error: {error}\n")

    listed = [{"won": result.is_won, **asdict(result)} for result in results]
    summary = json.dumps({"schema_version": 1, "results": listed}, indent=2)
    (options.out / "summary.json").write_text(summary)
    won = sum(result.is_won for result in results)
    print(f"\nWon {won} of {len(results)}. The runs are in {options.out}")


main()
