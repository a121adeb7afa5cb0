"""Installs an app, and serves a fresh copy of its seeded data on loopback.

All accounts and passwords are made up and public.
"""

import hashlib
import os
import shutil
import socket
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from evals.apps.oracle import Effect, Record, problems
from evals.cache import SetupError, built_once, call

START_SECONDS = 60
SETTLE_SECONDS = 2  # some apps write a moment after the page has changed

# What every Django app here begins with.
DJANGO_SETTINGS = """
SECRET_KEY = "throwaway-test-site"
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "site_urls"
STATIC_URL = "/static/"
TIME_ZONE = "UTC"
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3",
                         "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20}}}
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True,
              "OPTIONS": {"context_processors": [
                  "django.template.context_processors.request",
                  "django.contrib.auth.context_processors.auth",
                  "django.contrib.messages.context_processors.messages"]}}]
"""

Command = list[str | Path]


@dataclass(frozen=True)
class App:
    name: str
    pins: str
    install: Callable[[Path, str], None]
    seed: Callable[[Path, Path], None]  # packages, state
    server: Callable[[Path, int], Command]  # packages, port; it is run in the state
    records: Callable[[Path], list[Record]]
    effects: Mapping[str, Sequence[Effect]]  # by task

    def prepare(self) -> tuple[Path, Path]:
        """The folders of its packages and of its seeded data."""
        source = Path(__file__).with_name(f"{self.name}.py").read_bytes()
        packages = built_once(
            f"{self.name}/packages", self.pins, lambda it: self.install(it, self.pins)
        )
        version = hashlib.sha256(source).hexdigest()
        seeded = built_once(
            f"{self.name}/seeded", version, lambda it: self.seed(packages, it)
        )
        return packages, seeded

    @contextmanager
    def serve(self, port: int, log: Path) -> Iterator[Path]:
        """Yields the folder in which the running app keeps its data."""
        packages, seeded = self.prepare()
        if is_listening(port):
            raise SetupError(f"port {port} is taken; choose another with --port")
        with tempfile.TemporaryDirectory() as scratch, log.open("wb") as output:
            state = Path(shutil.copytree(seeded, Path(scratch, "state"), symlinks=True))
            server = subprocess.Popen(
                self.server(packages, port),
                cwd=state,
                env=bare_environment(state),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            try:
                deadline = time.monotonic() + START_SECONDS
                while not is_listening(port):
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise SetupError(f"{self.name} did not start; see {log}")
                    time.sleep(0.05)
                yield state
            finally:
                server.kill()
                server.wait()

    def check(self, task: str, state: Path) -> list[str]:
        """What shows that `task` was not done exactly once; nothing if it was."""
        seeded = self.records(self.prepare()[1])
        deadline = time.monotonic() + SETTLE_SECONDS
        while True:
            found = problems(self.effects[task], seeded, self.records(state))
            if not found or time.monotonic() > deadline:
                return found
            time.sleep(0.4)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def bare_environment(state: Path) -> dict[str, str]:
    """No setting or secret of the caller reaches the app."""
    path = os.environ["PATH"]
    return {"PATH": path, "HOME": str(state), "LANG": "C.UTF-8", "TZ": "UTC"}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")


def django(packages: Path, *arguments: str) -> Command:
    python = packages / "bin/python"
    return [python, "-m", "django", *arguments, "--settings=site_settings"]


def django_server(packages: Path, port: int) -> Command:
    address = f"127.0.0.1:{port}"
    return django(packages, "runserver", "--noreload", "--insecure", address)


def manage(packages: Path, state: Path, *arguments: str) -> None:
    call(*django(packages, *arguments, "-v0"), cwd=state, env=bare_environment(state))
