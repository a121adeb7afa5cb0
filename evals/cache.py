"""Installs third-party code outside the repository, once."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

CACHE = Path(os.environ.get("SUREFOOT_EVALS_CACHE") or "~/.cache/surefoot-evals")


class SetupError(Exception):
    """The evaluation could not be set up. It says nothing about Surefoot."""


def need(*programs: str) -> str:
    """The first of `programs` that is on PATH."""
    for program in programs:
        if found := shutil.which(program):
            return found
    raise SetupError(f"{programs[0]} is needed but is not on PATH")


def call(
    *argv: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> None:
    ended = subprocess.run(
        argv, check=False, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr
    )
    if ended.returncode != 0:
        raise SetupError(f"{argv[0]} exited with {ended.returncode}")


def pip_install(target: Path, pins: str) -> None:
    """Makes a virtual environment that holds exactly `pins`, dependencies included."""
    call(sys.executable, "-m", "venv", target)
    flags = ["--quiet", "--no-deps", "--disable-pip-version-check"]
    call(target / "bin/python", "-m", "pip", "install", *flags, *pins.split())


def npm_install(target: Path, pins: str) -> None:
    (target / "package.json").write_text('{"private": true}\n')
    flags = ["--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"]
    call(need("npm"), "install", *flags, "--loglevel=error", *pins.split(), cwd=target)


def built_once(name: str, version: str, build: Callable[[Path], None]) -> Path:
    """The cached folder `name`, which is built unless it already was for `version`."""
    target = CACHE.expanduser().resolve() / name
    target.parent.mkdir(parents=True, exist_ok=True)
    stamp = target.with_suffix(".stamp")
    with target.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (target.is_dir() and stamp.exists() and stamp.read_text() == version):
            print(f"installing {target}", file=sys.stderr)
            stamp.unlink(missing_ok=True)
            shutil.rmtree(target, ignore_errors=True)
            target.mkdir()
            build(target)
            stamp.write_text(version)
    return target
