"""Trains MaskablePPO against rdeep, and tests it. After `pip install sb3-contrib`: python ppo.py SEED"""

import sys

import schnap
from sb3_contrib import MaskablePPO

env = schnap.sb3_env(64, opponent="rdeep")
settings = {"n_steps": 64, "batch_size": 512, "n_epochs": 4, "gae_lambda": 0.7, "ent_coef": 0.02}
model = MaskablePPO("MlpPolicy", env, learning_rate=lambda left: 0.002 * left, seed=int(sys.argv[1]), **settings)
network = model.learn(400_000).policy

bot = schnap.PolicyBot(lambda seen, masks: network.predict(seen, action_masks=masks, deterministic=True)[0])
print(schnap.tournament([bot, "rdeep"], games=10_000))
