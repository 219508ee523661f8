"""Prints python/schnap/keywords.py, from which editors and type checkers learn the keywords of each stage.

After a change of a key, install the package and run: python .ci/keywords.py > python/schnap/keywords.py
"""

from schnap import stages
from schnap.settings import EVERYWHERE, OWN_KEYS


def keywords_source() -> str:
    lines = ['"""The keywords of each stage. `.ci/keywords.py` writes this file."""', ""]
    lines += ["import os", "from collections.abc import Sequence", "from typing import TypedDict", ""]
    lines += ["Path = str | os.PathLike[str]", "", "", "class Everywhere(TypedDict, total=False):"]
    lines += [f"    {key.name}: {key.annotation}" for key in EVERYWHERE]
    for command, keys in OWN_KEYS.items():
        code = getattr(stages, command).__code__
        taken = {*code.co_varnames[: code.co_argcount], *(key.name for key in EVERYWHERE)}
        lines += ["", "", f"class {command.title()}(Everywhere, total=False):"]
        lines += [f"    {key.name}: {key.annotation}" for key in keys if key.name not in taken]
    return "\n".join(lines)


if __name__ == "__main__":
    print(keywords_source())
