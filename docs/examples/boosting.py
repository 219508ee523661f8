"""A gradient-boosting model from scikit-learn that learns from a table of games, and then plays.

Try it with: python boosting.py
Afterwards also: schnap tournament --bots sklearn:boosting.joblib --against rand
"""

import joblib
import schnap
from sklearn.ensemble import HistGradientBoostingClassifier


def fit(file: str, games: int = 5000) -> None:
    table = schnap.dataset("relative", teacher="rand", games=games).to_dataframe()
    # The model remembers the names of its columns, so the bot knows which features to give it.
    model = HistGradientBoostingClassifier(max_iter=60, random_state=0)
    model.fit(table.drop(columns=["game", "won"]), table["won"])
    joblib.dump(model, file)


if __name__ == "__main__":
    fit("boosting.joblib")
    print(schnap.tournament(["sklearn:boosting.joblib"], against="rand", games=400))
