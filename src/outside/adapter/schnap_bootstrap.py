"""Makes modules of the sources that the runner sends, and calls the last one's `main`."""

import sys
import types
from typing import Any


def start(greeting: Any) -> None:
    for name, source in greeting["modules"]:
        module = sys.modules[name] = types.ModuleType(name)
        exec(compile(source, name, "exec"), vars(module))
    # The bot may import from the current folder, now that our own imports are done.
    sys.path.insert(0, "")
    module.main(greeting["settings"])
