"""Where randomness comes from when the user gives no seed."""

import os
import sys


def fresh() -> int:
    """A seed from the system. For a bot that is playing, it follows from the seed of its tournament instead."""
    adapter = sys.modules.get("schnap_seeds")
    seeds = adapter.Seeds.current if adapter else None
    # The workers that a bot forks would all go on from the same place.
    pools = sys.modules.get("multiprocessing")
    if seeds is None or (pools and pools.parent_process()):
        return int.from_bytes(os.urandom(8), "little")
    draws, deal = divmod(seeds.next_seed(), 1 << 64)
    return int((draws << 40) ^ deal) % (1 << 64)
