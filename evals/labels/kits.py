"""The demonstration pages of UI kits, served from their npm packages."""

import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from evals.cache import built_once, call, need

KITS = {
    "bootstrap": "startbootstrap-sb-admin-2@4.1.4",
    "material": "material-design-lite@1.3.0",
    "semantic": "semantic-ui@2.5.0",
}


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # The pages would fetch fonts and pictures from the internet.
        policy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:"
        self.send_header("Content-Security-Policy", policy)
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def unpack(pin: str, target: Path) -> None:
    call(need("npm"), "pack", "--silent", pin, cwd=target)
    (packed,) = target.glob("*.tgz")
    with tarfile.open(packed) as archive:
        archive.extractall(target, filter="data")


@contextmanager
def serve(kit: str, port: int) -> Iterator[None]:
    folder = built_once(f"kits/{kit}", KITS[kit], partial(unpack, KITS[kit]))
    handler = partial(Handler, directory=str(folder / "package"))
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
