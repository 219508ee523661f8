import json
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the package's `schnap` command, and returns its JSON."""

    def run(*arguments):
        done = subprocess.run([sys.executable, "-m", "schnap", *arguments, "--json"], capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return json.loads(done.stdout)

    return run
