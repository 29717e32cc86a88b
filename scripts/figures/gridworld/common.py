"""What the gridworld's chapters share: the default job, exact values and one kind of chart."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from figures.gridworld.measures import measure_story, measure_tables
from mcrl import plots
from mcrl.parts.transition import Array
from mcrl.plots.charts import DASHED
from mcrl.plots.colours import MUTED
from mcrl.plots.style import Size, compact
from mcrl.runs.summaries import Summary
from mcrl.statistics import iqm
from mcrl.study.jobs import Job
from mcrl.worlds import GRIDWORLD
from mcrl.worlds.gridworld import GridWorld

WORLD, GAMMA, SHORTEST = GridWorld(), 0.95, 6
EXACT_Q = WORLD.optimal_q(GAMMA)
EXACT_START = float(EXACT_Q[WORLD.start].max())
FLOOR = ~WORLD.terminal & (WORLD.cells != "#")
CORRECT_WITHIN = 0.01


def grid_job(
    name: str,
    method: str = "q-learning",
    wrapper: Any = None,
    measure: Any = measure_tables,
    **options: Any,
) -> Job:
    options = {"env": GRIDWORLD, "snapshots": 50} | options
    return Job(f"gridworld_{name}", method, options, wrapper=wrapper, measure=measure)


DEFAULT = grid_job("default", measure=measure_story)


def square(row: int, column: int) -> int:
    return row * WORLD.shape[1] + column


def best_actions(q: Array) -> Array:
    """A mask of each state's best actions, ties included."""
    return q >= q.max(axis=-1, keepdims=True) - 1e-9


def table_map(q: Array, title: str = "", world: GridWorld = WORLD) -> Figure:
    """Each square's best value, with arrows unless all four actions tie."""
    best = best_actions(q)
    return plots.grid_map(
        world, q.max(axis=1), best & ~best.all(axis=1, keepdims=True), title=title
    )


def route(world: GridWorld, q: Array) -> list[int]:
    """The squares that the arrows lead through, up to an ending or a square seen before."""
    states = [world.start]
    while not world.terminal[states[-1]] and states[-1] not in states[:-1]:
        states.append(int(world.destinations[states[-1], q[states[-1]].argmax(), 0]))
    return states


def route_map(world: GridWorld, path: list[int], ax: Axes | None = None, title: str = "") -> Figure:
    """The world with a route that stops short of the last square's name."""
    figure = plots.grid_map(world, ax=ax, title=title, path=path)
    for line in (ax or figure.axes[0]).lines:
        points = np.array(line.get_xydata())
        points[-1] = (points[-1] + points[-2]) / 2
        line.set_data(*points.T)
    return figure


def arrives_in(summary: Summary, moves: int = SHORTEST) -> Array:
    """Which seeds' greedy policies reach the goal in this many moves."""
    arrived = np.asarray(summary.score.successes)
    return (arrived & (summary.score.steps == moves)).all(axis=1)


def final_start(summary: Summary) -> Array:
    return summary.extras["start"][:, -1]


def start_is_exact(summary: Summary) -> bool:
    return bool((abs(final_start(summary) - EXACT_START) < CORRECT_WITHIN).all())


def seed_chart(
    x: Array,
    lines: Mapping[str, tuple[Array, str]],
    mark: tuple[str, float],
    size: Size = plots.WIDE,
    **axes: Any,
) -> Figure:
    """Named `(seeds, points)` arrays with their colours: each seed faint, and their IQM bold."""
    with plots.drawing(size=size) as ax:
        labels = [(*mark, MUTED)]
        for name, (seeds, colour) in lines.items():
            faint = [np.column_stack([x, y]) for y in seeds]
            ax.add_collection(LineCollection(faint, color=colour, lw=0.6, alpha=0.3))
            middle = iqm(seeds, axis=0)
            ax.plot(x, middle, color=colour)
            labels += [(name, middle[-1], colour)] if name else []
        ax.axhline(mark[1], color=MUTED, lw=1, ls=DASHED)
        ax.set(xlim=(0, x[-1]), **axes)
        ax.xaxis.set_major_formatter(compact)
        ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
        ax.grid(axis="y")
        plots.label_lines(ax, labels)
    return plots.figure_of(ax)


def start_chart(
    runs: Mapping[str, tuple[Summary, str]], exact: float = EXACT_START, **axes: Any
) -> Figure:
    """The start's learned value as training goes on, against the exact one."""
    first, _ = next(iter(runs.values()))
    x = np.linspace(0, first.recipe.budget, first.recipe.snapshots + 1)
    lines = {name: (run.extras["start"], colour) for name, (run, colour) in runs.items()}
    names: dict[str, Any] = {"xlabel": "Training episodes", "ylabel": "Value of the start"}
    return seed_chart(x, lines, ("exact", exact), **names, **axes)
