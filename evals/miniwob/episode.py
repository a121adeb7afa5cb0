"""Serves one seeded episode on loopback, and hears its goal and reward from the page."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from evals.cache import SetupError, built_once, need, pip_install

PINS = "miniwob==1.1.0"
HERE = Path(__file__).parent
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]


def installed_pages() -> Path:
    packages = built_once("miniwob", PINS, lambda target: pip_install(target, PINS))
    return next(packages.glob("lib/*/site-packages/miniwob/html"))


@dataclass
class Episode:
    task: str
    seed: int
    utterances: list[str] = field(default_factory=list)  # one for each load
    rewards: list[float] = field(default_factory=list)

    @property
    def path(self) -> str:
        return f"/miniwob/{self.task}.html"

    @contextmanager
    def serve(self, pages: Path) -> Iterator[str]:
        """Yields the address of its page."""
        handler = partial(Handler, self, directory=str(pages))
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.02]).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}{self.path}"
            finally:
                server.shutdown()

    def read_goal(self, url: str) -> str:
        """Loads the page once by itself. The seed makes the next load the same."""
        browser = os.environ.get("SUREFOOT_BROWSER") or need(*BROWSERS)
        flags = ["--headless", "--disable-background-networking", "--dump-dom"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
            command = [browser, *flags, f"--user-data-dir={profile}", url]
            subprocess.run(command, check=False, capture_output=True, timeout=60)
        if not self.utterances:
            raise SetupError(f"{self.task} stated no goal when {browser} loaded it")
        return self.utterances[0]


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, episode: Episode, *request: Any, directory: str) -> None:
        self.episode = episode
        super().__init__(*request, directory=directory)

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path == self.episode.path:
            page = Path(self.translate_path(url.path)).read_bytes()
            addition = (HERE / "episode.html").read_bytes()
            seed = b"%d" % self.episode.seed
            self.answer("text/html", page + addition.replace(b"SEED", seed))
        elif url.path == "/episode.js":
            self.answer("text/javascript", (HERE / "episode.js").read_bytes())
        elif url.path == "/report":
            facts = parse_qs(url.query)
            self.episode.utterances += facts.get("utterance", [])
            self.episode.rewards += map(float, facts.get("reward", []))
            self.answer("text/plain", b"")
        else:
            super().do_GET()

    def answer(self, kind: str, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not printed."""
