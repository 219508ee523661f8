"""Trains MaskablePPO against rdeep, and tests it. After `pip install sb3-contrib`: python ppo.py SEED"""

import sys

import schnap
from sb3_contrib import MaskablePPO

env = schnap.sb3_env(64, opponent="rdeep")
model = MaskablePPO("MlpPolicy", env, n_steps=64, batch_size=512, learning_rate=1e-3, seed=int(sys.argv[1]))
network = model.learn(400_000).policy

bot = schnap.PolicyBot(lambda seen, masks: network.predict(seen, action_masks=masks, deterministic=True)[0])
print(schnap.tournament([bot, "rdeep"], games=4000))
