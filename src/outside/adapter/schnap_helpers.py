"""Lists the user's files that the Python scripts of an `exec:` bot import."""

import json
from pathlib import Path

from schnap_scanner import Import, files_of, with_helpers


def main(named: dict[str, list[str]]) -> None:
    """`named` has the command's `scripts`, and the `modules` that it runs with `-m`."""
    files = [Path(script) for script in named["scripts"]]
    for module in named["modules"]:
        files += files_of(Import(tuple(module.split(".")), "__main__"), Path.cwd())
    homes = [file.parent for file in files]
    print(json.dumps({"files": [str(file) for file in with_helpers(files, homes)]}))
