"""The keywords of each stage. `.ci/keywords.py` writes this file."""

import os
from collections.abc import Sequence
from typing import TypedDict

Path = str | os.PathLike[str]


class Everywhere(TypedDict, total=False):
    dir: Path | None
    seed: int | None
    threads: int | None
    rules: str | None
    move_time: float | None
    python: Path | None
    feature_file: Path | Sequence[Path] | None
    bot_output: bool | None
    fresh: bool | None
    quiet: bool | None


class Tournament(Everywhere, total=False):
    against: object
    games: int | None
    matches: bool | None
    phase_two: bool | None
    record: bool | None
    sweep: str | Sequence[str] | None
    race: bool | None
    measure: str | None
    sprt: str | None
    baseline: object
    engine: str | None
    deal: str | None
    deal_if: str | None
    deals: Path | None
    luck: bool | None
    rolls: int | None
    critic: Path | None
    name: str | None
    min_win_rate: float | None
    timing: bool | None
    resume: bool | None
    shard: str | None


class Explain(Everywhere, total=False):
    bot: object
    beside: object
    against: object
    games: int | None
    by: str | Sequence[str] | None
    trick: int | None
    judge: str | None
    worlds: int | None
    worst: int | None
    advice: Path | None
    out: Path | None


class Advise(Everywhere, total=False):
    against: object
    games: int | None
    max_rules: int | None
    out: Path | None


class Exploit(Everywhere, total=False):
    name: str | None
    games: int | None
    test_games: int | None
    learning_rate: float | None
    exploration: float | None


class Dataset(Everywhere, total=False):
    side: str | None
    sampled_world: bool | None
    ranking: Path | None
    teacher: object
    opponent: object
    watch: str | None
    games: int | None
    target: str | None
    deal: str | None
    deal_if: str | None
    deals: Path | None
    out: Path | None
    format: str | None
    shard: str | None


class Rank(Everywhere, total=False):
    rfe: bool | None
    grouped: bool | None
    permutation: bool | None
    ablation: bool | None
    play: bool | None
    method: str | None
    against: object
    test_games: int | None
    keep: int | None
    solver: str | None
    learner: str | None
    no_scale: bool | None
    repeats: int | None
    columns: bool | None
    data: Path | Sequence[Path] | None
    side: str | None
    sampled_world: bool | None
    ranking: Path | None
    teacher: object
    opponent: object
    watch: str | None
    games: int | None
    label: str | None
    group: str | None
    regression: bool | None
    ignore: str | Sequence[str] | None
    include: str | Sequence[str] | None
    one_hot: str | Sequence[str] | None
    separate_columns: bool | None


class Train(Everywhere, total=False):
    name: str | None
    data: Path | Sequence[Path] | None
    side: str | None
    sampled_world: bool | None
    ranking: Path | None
    teacher: object
    opponent: object
    watch: str | None
    games: int | None
    target: str | None
    deal: str | None
    deal_if: str | None
    deals: Path | None
    against: object
    test_games: int | None
    sweep: str | Sequence[str] | None
    repeats: int | None
    label: str | None
    group: str | None
    regression: bool | None
    ignore: str | Sequence[str] | None
    include: str | Sequence[str] | None
    one_hot: str | Sequence[str] | None
    separate_columns: bool | None
    learner: str | None
    split: str | None
    validation: float | None
    no_scale: bool | None
    cv: int | None
    trees: int | None
    voters: str | None
    solver: str | None
    hidden: int | Sequence[int] | None
    activation: str | None
    groups: int | None
    grouped_layers: int | None
    epochs: int | None
    max_epochs: int | None
    patience: int | None
    monitor: str | None
    optimizer: str | None
    learning_rate: float | None
    l2: float | None
    batch: int | None


class Iterate(Everywhere, total=False):
    name: str | None
    generations: int | None
    parents: str | None
    teacher: object
    opponent: object
    games: int | None
    against: object
    test_games: int | None
    features: str | Sequence[str] | None
    side: str | None
    sampled_world: bool | None
    ranking: Path | None
    learner: str | None
    split: str | None
    validation: float | None
    no_scale: bool | None
    cv: int | None
    trees: int | None
    voters: str | None
    solver: str | None
    hidden: int | Sequence[int] | None
    activation: str | None
    groups: int | None
    grouped_layers: int | None
    epochs: int | None
    max_epochs: int | None
    patience: int | None
    monitor: str | None
    optimizer: str | None
    learning_rate: float | None
    l2: float | None
    batch: int | None


class Selfplay(Everywhere, total=False):
    name: str | None
    games: int | None
    hidden: int | Sequence[int] | None
    from_: str | None
    learning_rate: float | None
    exploration: float | None
    against: object
    test_games: int | None
    pack: Path | None


class Imitate(Everywhere, total=False):
    name: str | None
    learner: str | Sequence[str] | None
    teacher: object
    games: int | None
    theory: Path | None


class Evolve(Everywhere, total=False):
    name: str | None
    bot: object
    features: str | Sequence[str] | None
    games: int | None
    phase_two: bool | None
    population: int | None
    generations: int | None
    mutation: float | None
    test_games: int | None


class Critic(Everywhere, total=False):
    teachers: str | Sequence[str] | None
    games: int | None
    hidden: int | Sequence[int] | None
    learning_rate: float | None
    lambda_: float | None
    out: Path | None


class Champion(Everywhere, total=False):
    games: int | None
    actor: int | Sequence[int] | None
    critic: int | Sequence[int] | None
    learning_rate: float | None
    test_games: int | None
    out: Path | None


class Run(Everywhere, total=False):
    quick: bool | None
    dry_run: bool | None
    require_claims: bool | None
