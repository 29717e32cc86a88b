"""`mountaincar-eval`."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from tyro.conf import Positional

from mcrl import checks
from mcrl.cli.common import NO_DEFAULT, Switch, Whole, parse, refusing, word
from mcrl.evaluation import MOST_STARTS, STARTS, Score
from mcrl.parts.bounds import Bounds
from mcrl.runs.loading import load
from mcrl.runs.run import Run, evaluate
from mcrl.runs.summaries import snapshot_steps

PROG = "mountaincar-eval"
STORED_EPISODES = len(STARTS)


@dataclass(frozen=True)
class EvalFlags:
    """Score a saved run's greedy policy, with no noise or aid, in Gymnasium's own environment."""

    run: Annotated[Positional[Any], word("RUN", Path), NO_DEFAULT] = None
    """The run's folder."""
    episodes: Whole = STORED_EPISODES
    """Episodes for each seed, from reset seed 1000 on. The default, 20, is stored with the run."""
    snapshot: Whole = None
    """Score the agent as it was along the way: 0 is untrained, and 10 is usually the last."""
    json: Switch = False
    """Print JSON, with each seed's results. Null stands for never, or not known."""


@refusing()
def main(argv: list[str] | None = None) -> None:
    flags = parse(EvalFlags, argv, PROG)
    if flags.run is None:
        raise ValueError(f"Name a saved run, as in: {PROG} runs/sarsa-lambda")
    episodes = checks.value("episodes", flags.episodes, Annotated[int, Bounds(1, MOST_STARTS)])
    run = load(flags.run)
    starts = range(STARTS.start, STARTS.start + episodes)
    kept, snapshot = Annotated[int, Bounds(0, run.recipe.snapshots)], -1
    if flags.snapshot is not None:
        snapshot = checks.value("snapshot", flags.snapshot, kept)
    stored = starts == STARTS and snapshot == -1
    score = run.score if stored else evaluate(run, starts, snapshot=snapshot)
    print((_as_json if flags.json else score_line)(run, score, snapshot))


def score_line(run: Run, score: Score, snapshot: int = -1) -> str:
    seeds, starts = score.returns.shape
    parts = [
        score.success_rate is not None and f"success {score.success_rate:.0%}",
        f"return {score.mean_return:z.1f} ± {score.spread:.1f}",
        f"{score.mean_steps:.1f} steps",
        score.gap is not None and f"gap to the optimum {score.gap:z.1f}",
    ]
    notes = [
        f"{seeds} seed{'s' * (seeds > 1)} × {starts} episode{'s' * (starts > 1)}",
        f"after {snapshot_steps(run)[:, snapshot].mean():,.0f} steps of training",
        bool(score.diverged.any()) and f"{score.diverged.sum()} diverged",
        run.interrupted and "interrupted",
    ]
    figures, context = (", ".join(part for part in each if part) for each in (parts, notes))
    return f"{run.recipe.label}: {figures} ({context})"


def _finite(value: float | None, kind: type = float) -> float | None:
    return kind(value) if value is not None and math.isfinite(value) else None


def _as_json(run: Run, score: Score, snapshot: int) -> str:
    recipe, spent = run.recipe, snapshot_steps(run)[:, snapshot]
    overall = ("success_rate", "mean_return", "spread", "mean_steps", "gap")
    seeds = [
        {
            "seed": seed,
            "mean_return": _finite(np.mean(score.returns[row])),
            "success_rate": None if score.successes is None else score.successes[row].mean(),
            "training_steps": int(spent[row]),
            "first_success_episode": _finite(score.first_success_episode[row], int),
            "first_success_step": _finite(score.first_success_step[row], int),
            "diverged": bool(score.diverged[row]),
        }
        for row, seed in enumerate(recipe.seeds)
    ]
    report = {
        "method": recipe.method,
        "env": recipe.env,
        "aids": recipe.aids,
        "interrupted": run.interrupted,
        "episodes": len(score.starts),
        **{name: _finite(getattr(score, name)) for name in overall},
        "seeds": seeds,
    }
    return json.dumps(report, indent=2, allow_nan=False)
