"""An exec: bot. It declares what it can, and else plays its lowest card.

Try it with: schnap tournament --bots "exec:python3 lowest.py" --against rand
"""

import json
import sys
from typing import Any

POINTS = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}


def choose(message: dict[str, Any]) -> str:
    legal: list[str] = [move for move in message["legal"] if move != "close"]
    declarations = [move for move in legal if move == "exchange" or move.startswith("marry:")]
    trump = message["position"]["trump"]
    return declarations[0] if declarations else min(legal, key=lambda card: (card[1] == trump, POINTS[card[0]]))


for line in sys.stdin:
    message = json.loads(line)
    reply: dict[str, object] = {}
    if message["type"] == "hello":
        reply = {"protocol": 1}
    elif message["type"] == "move":
        reply = {"move": choose(message)}
    # Every message gets one line in answer, sent at once. Anything else belongs on stderr.
    print(json.dumps(reply), flush=True)
