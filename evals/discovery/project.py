"""A fresh project with one login, and the commands that are run in it."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Document = dict[str, Any]


@dataclass(frozen=True)
class Login:
    start: str
    user: str
    password: str
    landmark: str  # text that only a signed-in user sees


class Project:
    def __init__(self, surefoot: Path, folder: Path, login: Login) -> None:
        self.surefoot, self.folder, self.password = surefoot, folder, login.password
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        scenario = {
            "name": "Sign in",
            "start": login.start,
            "secrets": {"password": {"env": "APP_PASSWORD"}},
            "steps": [f"Sign in as {login.user} with the password"],
            "outcomes": [{"text": login.landmark}],
        }
        (folder / "login.json").write_text(json.dumps(scenario))
        (folder / "surefoot.toml").write_text(
            '[logins.user]\nscenario = "login.json"\n'
        )

    def call(self, name: str, *arguments: str) -> Document:
        """Leaves NAME.json and NAME.txt in the folder."""
        report = self.folder / f"{name}.json"
        with report.open("wb") as out, report.with_suffix(".txt").open("wb") as err:
            subprocess.run(
                [str(self.surefoot), "--json", *arguments],
                check=False,
                cwd=self.folder,
                env={**os.environ, "APP_PASSWORD": self.password},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
        document: Document = json.loads(report.read_bytes())
        return document

    def discover(self, url: str, seconds: int | None, *flags: str) -> Document:
        if seconds:
            flags = (*flags, "--max-time", str(seconds))
        report = self.call(
            "discover", "discover", url, "--out", "found", "--login", "user", *flags
        )
        kept = [it for it in report["journeys"] if it["file"]]
        proved = [it for it in kept if it["proof"] == "proved"]
        print(
            f"  {report['duration_ms'] / 1000:.0f} s, {report['status']}: "
            f"{len(report['pages'])} kinds of page, {len(kept)} Scenarios, "
            f"{sum(it['writes'] for it in kept)} that write, {len(proved)} proved, "
            f"{len(report['findings'])} findings",
            flush=True,
        )
        return report

    def run(self, name: str, base_url: str) -> list[Document]:
        arguments = ["run", "found", "--base-url", base_url, "--no-replay"]
        scenarios: list[Document] = self.call(name, *arguments).get("scenarios", [])
        return scenarios
