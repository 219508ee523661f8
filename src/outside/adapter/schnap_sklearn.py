"""Plays by a fitted scikit-learn model, which rates the feature rows that come with each turn."""

from __future__ import annotations

import importlib
import importlib.util
import json
import math
import sys
from pathlib import Path
from typing import Any

from schnap_loading import RefusalError, lacks
from schnap_seats import call_bot
from schnap_seeds import Seeds

PACKAGES = {"sklearn": "scikit-learn"}
# How a table's `won` may look once it has been read.
LOST = {"0", "0.0", "False"}
WON = {"1", "1.0", "True"}


def need(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        raise lacks(module, PACKAGES.get(module, module)) from None


def open_model(file: Path) -> Any:
    # joblib reads plain pickles too.
    reader = importlib.import_module("joblib" if importlib.util.find_spec("joblib") else "pickle")
    sys.path.append(str(file.parent))
    try:
        with file.open("rb") as stream:
            return reader.load(stream)
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        raise lacks(f"{error.name}, which the model needs", PACKAGES.get(module, module)) from None
    except Exception as error:
        advice = "Save it with joblib.dump, and play it with the Python that fitted it (--python)"
        if "__main__" in str(error):
            advice = "Move the functions and classes that it uses into a module beside it, and fit it again"
        raise RefusalError(
            f"{file.name} does not open as a model ({type(error).__name__}: {error}). {advice}"
        ) from None


def use_one_core(model: Any) -> None:
    """The games already run side by side, and threads would add up a forest's votes in any order."""
    if hasattr(model, "get_params"):
        for part in [model, *model.get_params().values()]:
            if getattr(part, "n_jobs", None) not in (None, 1):
                part.n_jobs = 1


def place_of_win(model: Any) -> int | None:
    """Where a win is among a classifier's classes. A regressor has none."""
    if getattr(model, "classes_", None) is None:
        return None
    classes = [str(label) for label in model.classes_]
    if len(classes) != 2 or not LOST.intersection(classes) or not WON.intersection(classes):
        raise RefusalError(f"the model predicts {', '.join(classes[:8])}, not 0 and 1; fit it on the column `won`")
    return 1 if classes[1] in WON else 0


def require_fitted(model: Any) -> None:
    if not hasattr(model, "predict") and not hasattr(model, "predict_proba"):
        raise RefusalError(f"the file holds a {type(model).__name__}, which has no predict; save the fitted model")
    if type(model).__module__.startswith("sklearn."):
        try:
            need("sklearn.utils.validation").check_is_fitted(model)
        except ValueError:
            raise RefusalError("the model is not fitted; call its fit before you save it") from None


class ModelPlayer:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.seeds = Seeds()
        self.numpy = need("numpy")
        self.model = open_model(Path(settings["file"]))
        require_fitted(self.model)
        use_one_core(self.model)
        self.seeds.adopt(self.model)
        self.win = place_of_win(self.model)

        names = getattr(self.model, "feature_names_in_", None)
        width = getattr(self.model, "n_features_in_", None)
        self.names = None if names is None else [str(name) for name in names]
        # LightGBM makes up such names for an array's columns.
        if self.names and self.names[0] == "Column_0":
            self.names = None
        self.pandas = need("pandas") if self.names else None
        self.welcome: dict[str, Any] = {"names": self.names, "width": None if width is None else int(width)}

    def rate(self, rows: list[list[float]]) -> list[float]:
        """A number for each row, which is higher where the label 1 is likelier."""
        table = self.numpy.array(rows, dtype=float)
        if self.pandas:
            table = self.pandas.DataFrame(table, columns=self.names)

        if hasattr(self.model, "predict_proba"):
            ratings = self.model.predict_proba(table)[:, 1 if self.win is None else self.win]
        elif self.win is None:
            ratings = self.model.predict(table)
        elif hasattr(self.model, "decision_function"):
            ratings = self.model.decision_function(table) * (1 if self.win == 1 else -1)
        else:
            ratings = [str(label) in WON for label in self.model.predict(table)]

        numbers: list[float] = self.numpy.asarray(ratings, dtype=float).reshape(-1).tolist()
        if len(numbers) != len(rows) or any(map(math.isnan, numbers)):
            raise RefusalError("the model does not give one number for each row; fit it on the column `won`")
        return numbers

    def choose(self, turn: dict[str, Any]) -> str:
        """Chooses as `ml:` does: a sure win first, a sure loss last, and the first of equal moves."""
        moves: list[str] = turn["expressible"]
        if len(moves) == 1:
            return moves[0]
        sign = 1 if turn["won_by"] == "me" else -1
        scores = {move: sign * rating for move, rating in zip(turn["legal"], self.rate(turn["rows"]), strict=True)}
        for move, winner in turn["decided"].items():
            scores[move] = math.inf if winner == "me" else -math.inf
        return max(moves, key=scores.__getitem__)

    def answer(self, line: bytes) -> bytes:
        message = json.loads(line)
        if message["type"] != "move":
            return b"{}\n"
        # A model that draws at random then gives the same games for the same seed.
        moves_made = len(message["history"]["moves"]) if message["history"] else 0
        self.seeds.reseed((message["seed"] + moves_made) % (1 << 32))
        return json.dumps({"move": call_bot(self.choose, message)}).encode() + b"\n"
