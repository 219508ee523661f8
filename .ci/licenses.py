"""Prints LICENSE-LIBRARIES: the licences of the Rust libraries that go into a binary or a wheel.

After a change of Cargo.lock: python3 .ci/licenses.py > LICENSE-LIBRARIES
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"]
INTRODUCTION = """The libraries in schnap

Each text below stands under the names of the libraries that it belongs to. Where a library offers the MIT licence as
one of several, schnap takes that one. Rust's own library is under it too: Copyright (c) The Rust Project Contributors.
"""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked", "--all-features"], encoding="utf-8")


def shipped() -> list[dict[str, Any]]:
    tree = ["tree", "--edges=normal,no-proc-macro", "--prefix=none", *(f"--target={one}" for one in TARGETS)]
    names = {tuple(line.split()[:2]) for line in cargo(*tree).splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [one for one in packages if one["source"] and (one["name"], f"v{one['version']}") in names]


def texts_of(package: dict[str, Any]) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    starts = ("LICEN", "COPYING", "COPYRIGHT", "NOTICE")
    files = sorted(file for file in folder.iterdir() if file.is_file() and file.name.upper().startswith(starts))
    if any("MIT" in file.name.upper() for file in files):
        files = [file for file in files if "APACHE" not in file.name.upper()]
    authors = ", ".join(author.partition(" <")[0] for author in package["authors"]) or "its authors"
    lacking = f"By {authors}, under {package['license']}. Its package has no text of its own."
    return [file.read_text(encoding="utf-8").strip() for file in files] or [lacking]


def main() -> None:
    # Many differ only in their line breaks.
    by_words: dict[str, tuple[str, set[str]]] = {}
    for package in shipped():
        for text in texts_of(package):
            by_words.setdefault(" ".join(text.split()), (text, set()))[1].add(package["name"])
    parts = sorted(f"{'=' * 80}\n{', '.join(sorted(names))}\n\n{text}\n" for text, names in by_words.values())
    sys.stdout.buffer.write("\n".join([INTRODUCTION, *parts]).encode())


if __name__ == "__main__":
    main()
