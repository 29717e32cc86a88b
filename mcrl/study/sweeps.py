"""One method under every combination of some settings' values."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated, Any

import numpy as np

from mcrl import checks
from mcrl.agents.base import Agent
from mcrl.agents.simple import SimpleAgent
from mcrl.parts.bounds import Bounds
from mcrl.plans import name_of
from mcrl.runs.contrasts import listed
from mcrl.runs.run import Run
from mcrl.study.jobs import Job
from mcrl.study.running import run_jobs

MOST_RUNS = 100
KEPT = "runs/jobs"


def sweep(
    method: str | type[Agent] | type[SimpleAgent],
    values: Mapping[str, Iterable[Any]],
    *,
    seeds: int | Iterable[int] = 20,
    folder: str | Path = KEPT,
    jobs: int | None = None,
    compile: bool = False,
    **options: Any,
) -> dict[str, Run]:
    """Train a method once for each value of a setting, on all cores.

    Each run is kept in `folder` as it finishes, so after a kill the same call goes on with the
    rest. A kept run is used only if its settings and its code, yours included, are unchanged.

    Args:
        method: A name in `METHODS`, or your own agent class.
        values: Keywords of `train`, each with the values to try: `{"n_step": [1, 4, 16]}`.
            Several keywords give every combination, up to 100 runs in all.
        seeds: How many seeds each run has, or the seeds themselves.
        folder: Where runs are kept. Sweeps can share it, and it is safe to delete.
        jobs: How many runs to train at once. By default, one for each core.
        compile: As for `train`.
        **options: Other keywords of `train`, such as `env` or `steps`, for every run.

    Returns:
        Each run under a label such as `"n_step=4"`, in the order of the values.

    Raises:
        ValueError: Before any training, if the runs are too many, two would be the same, or
            `train` would refuse one. A wrong name or type gives a `TypeError`, as it does there.
        RuntimeError: A run failed. The others are kept.
    """
    points, seeds = grid(values), checks.seed_list(seeds)
    if twice := [name for name in values if name in options or name == "seeds"]:
        raise ValueError(f"{twice[0]} is the same for every run, so it cannot also be swept.")
    if not values:
        raise ValueError('A sweep needs a setting with its values, such as {"n_step": [1, 4]}.')
    labels = [
        listed({k: name_of(v, k) if callable(v) else v for k, v in p.items()}) for p in points
    ]
    planned = []
    for place, (label, point) in enumerate(zip(labels, points, strict=True)):
        namesakes = labels[:place].count(label)  # such as two lambdas
        name = label + f" ({namesakes + 1})" * bool(namesakes)
        keywords = options | point
        wrapper = keywords.pop("wrapper", None)
        planned.append(Job(name, method, keywords, seeds, wrapper))
    refuse_repeats(planned)
    checks.value("compile", compile, bool)
    get_ready(Path(folder), jobs)
    for label, reason in run_jobs(planned, Path(folder), jobs, compiled=planned * compile).items():
        raise RuntimeError(f"The run with {label} failed ({reason}); finished runs are kept.")
    return {job.name: job.load(Path(folder)) for job in planned}


def grid(values: Mapping[str, Iterable[Any]], times: int = 1) -> list[dict[str, Any]]:
    """Every combination, as keywords. Each is to be trained this many times."""
    if not isinstance(values, Mapping) or not all(isinstance(name, str) for name in values):
        raise TypeError('A sweep needs settings with their values, such as {"n_step": [1, 4]}.')
    axes = []
    for name, given in values.items():
        if isinstance(given, str | Mapping) or not np.iterable(given):
            raise TypeError(f"{name} needs a list of values to try, not {given!r:.60}.")
        axes.append(list(islice(given, MOST_RUNS + 1)))
        if not axes[-1]:
            raise ValueError(f"{name} needs at least one value to try.")
    if times * math.prod(map(len, axes)) > MOST_RUNS:
        raise ValueError(f"A sweep has at most {MOST_RUNS} runs; try fewer values or settings.")
    return [dict(zip(values, point, strict=True)) for point in product(*axes)]


def refuse_repeats(jobs: Iterable[Job]) -> None:
    """Taking a key plans the job, so this also raises whatever `train` would."""
    first: dict[str, Job] = {}
    for job in jobs:
        if (same := first.setdefault(job.key, job)) is not job:
            raise ValueError(f"{same.name} and {job.name} are the same run; give each value once.")


def get_ready(folder: Path, workers: int | None) -> None:
    """Refuse now what would otherwise show only once a run had been trained."""
    if workers is not None:
        checks.value("jobs", workers, Annotated[int, Bounds(1, 1024)])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise type(error)(f"Cannot write to {folder}: {error.strerror}.") from None
