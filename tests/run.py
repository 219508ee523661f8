"""Runs all tests, Rust's and Python's, and installs what they need into `target`."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / "target" / "test-python"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
# Even on a slow laptop, a step that takes longer has hung.
MOST_SECONDS = 3600


def run(*command: str | Path, **variables: str) -> None:
    print("+", *command, flush=True)
    code = subprocess.run(command, cwd=ROOT, env=os.environ | variables, timeout=MOST_SECONDS).returncode
    if code != 0:
        sys.exit(code)


def main() -> None:
    run("cargo", "test", "--locked")

    if not (PROGRAMS / "pip").exists() and not (PROGRAMS / "pip.exe").exists():
        venv.create(ENVIRONMENT, with_pip=True)
    python = PROGRAMS / "python"
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run(*pip, "--requirement", "python/tests/requirements.txt")

    # The tests use the wheel as users get it, but built as quickly as the tests of the Rust code are.
    wheels = ROOT / "target" / "test-wheels"
    for old in wheels.glob("*.whl"):
        old.unlink()
    run(python, "-m", "maturin", "build", "--profile", "dev", "--interpreter", python, "--out", wheels)
    run(*pip, "--force-reinstall", "--no-deps", *wheels.glob("*.whl"))
    run(python, "-m", "pytest", "--quiet", "--timeout=300", "python/tests")
    run(python, "-m", "mypy.stubtest", "schnap._native")


if __name__ == "__main__":
    main()
