"""A score as the page shows it, on the same test starts as the book's."""

from collections.abc import Callable
from typing import Any

import numpy as np

from in_page import Json
from in_page.watching import listed, world_of
from mcrl import METHODS, Run, Score, train
from mcrl.evaluation import STARTS, Episodes, play
from mcrl.worlds import GRIDWORLD
from mcrl.worlds.tasks import Task

GRID_METHODS = [name for name, method in METHODS.items() if GRIDWORLD in method.defaults]
FEWEST_SEEDS = 5


def average(score: Score) -> float:
    """`mcrl.statistics.average` of the seeds, without the SciPy that it needs."""
    returns = np.sort(score.seed_returns)
    cut = len(returns) // 4 * (len(returns) >= FEWEST_SEEDS)
    return float(returns[cut : len(returns) - cut].mean())


def described(score: Score, task: Task, first_drive: Callable[[], Episodes]) -> Json:
    paths = first_drive().paths if task.car else None
    return {
        "world": world_of(task),
        "task": repr([task.name, task.variant, task.scored_options]),
        "score": listed(average(score)),
        "optimum": None if score.optimum is None else float(score.optimum.mean()),
        "success": score.success_rate,
        "seeds": len(score.returns),
        "diverged": int(score.diverged.sum()),
        "starts": len(score.starts),
        "path": None if paths is None else listed(paths[0, 0]),
    }


def run_score(run: Run) -> Json:
    facts = {"label": run.recipe.label, "steps": round(run.history.steps.mean())}
    shown_seed = run.recipe.seeds[0]
    return facts | described(run.score, run.task, lambda: run.replay(shown_seed, STARTS[:1]))


def function_score(policy: Callable[[Any], Any], score: Score, task: Task) -> Json:
    def act(obs: Any) -> Any:
        return np.reshape(policy(obs[0, 0]), (1, 1, *(task.spaces.actions.shape or ())))

    facts = {"label": getattr(policy, "__name__", "policy"), "steps": None}
    return facts | described(score, task, lambda: play(act, task, STARTS[:1], keep_paths=True))


def grid_rivals(task: Task, **terms: Any) -> list[Json]:
    """The book's methods, trained here on the reader's own map and terms."""
    runs = {
        name: train(name, task.source, env_options=task.options, **terms) for name in GRID_METHODS
    }
    return [
        {"label": METHODS[name].title, "score": average(run.score)} for name, run in runs.items()
    ]
