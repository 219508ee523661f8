"""Lets Python import the modules whose sources the runner sends. Any Python 3 must be able to run this file."""

import importlib
import json
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class SentModules:
    def __init__(self, sources: "dict[str, str]") -> None:
        self.sources = sources

    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        return ModuleSpec(name, self) if name in self.sources else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self.sources[module.__name__], module.__name__, "exec"), vars(module))


def start(sources: "dict[str, str]", module: str, argument: object) -> None:
    """Calls the `main` of one of the modules."""
    major, minor = sys.version_info[:2]
    if (major, minor) < (3, 10):
        cause = f"schnap needs 3.10 or later, but {sys.executable} is Python {major}.{minor}"
        print(json.dumps({"error": cause + ". Install a newer one from python.org, or name one with --python"}))
        return
    sys.meta_path.insert(0, SentModules(sources))
    importlib.import_module(module).main(argument)
