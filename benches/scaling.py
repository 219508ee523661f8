"""Times whole schnap processes: on more cores, on more data, and with bots in other processes.

Usage: python3 benches/scaling.py target/release/schnap. It needs `pip install schnapsen`.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "docs" / "examples"


def measure(arguments: str, runs: int = 2) -> tuple[float, float]:
    """The least seconds of some runs, and the peak megabytes."""
    results = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.argv[1], *shlex.split(arguments), "--quiet", "--dir", folder]
            started = time.perf_counter()
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                raise SystemExit(f"schnap {arguments} failed")
            results.append((time.perf_counter() - started, usage.ru_maxrss / 1024))
    return min(results)


def cores() -> None:
    for job in [
        "tournament --bots rand,rand --games 2000000",
        "tournament --bots rdeep,rand --games 30000",
        "dataset --side paper --games 10000",
        "rank --rfe --side paper",
        "selfplay --games 300000 --test-games 2",
    ]:
        one, two = (measure(f"{job} --threads {threads}")[0] for threads in (1, 2))
        print(f"{job}: {one:.2f} s on one core, {two:.2f} s on two: {one / two:.2f}x")


def growth(tables: dict[int, Path]) -> None:
    for job in [
        "tournament --bots bully,rand --games {games}00",
        "dataset --side paper --teacher bully --games {games}",
    ]:
        report(job, [measure(job.format(games=games) + " --threads 1") for games in (5000, 50000)])
    for job in ["train --data {table} --epochs 10", "rank --rfe --data {table}", "train --data {table} --learner c45"]:
        report(job, [measure(job.format(table=table) + " --threads 1") for table in tables.values()])


def report(job: str, sizes: list[tuple[float, float]]) -> None:
    (seconds, memory), (more_seconds, more_memory) = sizes
    factor = more_seconds / seconds
    print(f"{job}: {seconds:.2f} s and {memory:.0f} MB; tenfold, {factor:.1f}x the time and {more_memory:.0f} MB")


def outside() -> None:
    games, python = 4000, f"--python {shlex.quote(sys.executable)}"
    for bot in [f'exec:"{sys.executable} {EXAMPLES}/lowest.py"', f'py:"{EXAMPLES}/thrifty.py"']:
        seconds, _ = measure(f"tournament --bots '{bot},rand' --games {games} --threads 1 {python}")
        print(f"{bot.split(':')[0]}: {games / seconds:,.0f} games/s, {1000 * seconds / games:.2f} ms a game")


def main() -> None:
    cores()
    with tempfile.TemporaryDirectory() as folder:
        tables = {games: Path(folder) / f"{games}.csv" for games in (2000, 20000)}
        for games, table in tables.items():
            measure(f"dataset --side paper --games {games} --out {table}", runs=1)
        growth(tables)
    outside()


if __name__ == "__main__":
    main()
