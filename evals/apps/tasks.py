"""The tasks of each app, and the Scenario that each one becomes."""

import json
from dataclasses import dataclass
from pathlib import Path

from evals.apps import (
    django_admin,
    django_helpdesk,
    ihatemoney,
    oscar_shop,
    roundup,
    starlette_admin,
    tiddlywiki,
    wagtail_cms,
)
from evals.apps.app import App

TUNED_ON = (django_admin.APP, oscar_shop.APP, tiddlywiki.APP, wagtail_cms.APP)
# Their first score measures generality, so they are run only when named.
UNSEEN = (django_helpdesk.APP, ihatemoney.APP, roundup.APP, starlette_admin.APP)
APPS = {app.name: app for app in (*TUNED_ON, *UNSEEN)}


@dataclass(frozen=True)
class Task:
    app: App
    id: str
    start: str
    goal: str
    steps: list[str]
    inputs: dict[str, str]
    secrets: dict[str, str]
    expect: list[object]

    def scenario(self, goal_only: bool) -> dict[str, object]:
        """The task in its own words, with its secrets left to the environment."""
        scenario: dict[str, object] = {
            "name": self.id,
            "start": self.start,
            "goal": self.goal,
            "inputs": self.inputs,
            "secrets": {name: {"env": variable(name)} for name in self.secrets},
            "steps": [] if goal_only else self.steps,
            "outcomes": self.expect,
        }
        return {key: value for key, value in scenario.items() if value}

    def environment(self) -> dict[str, str]:
        return {variable(name): value for name, value in self.secrets.items()}


def variable(secret: str) -> str:
    return f"TASK_{secret.upper()}"


def tasks_of(app: App) -> list[Task]:
    listed = Path(__file__).with_name(f"{app.name}.tasks.json").read_bytes()
    return [Task(app, **fields) for fields in json.loads(listed)]
