"""The measure that records a run on a car, snapshot by snapshot."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from figures.explorer.packing import pack, shortened
from figures.troubleshooting.measures import reports
from mcrl.evaluation import STARTS
from mcrl.history import MAP_BINS
from mcrl.parts.transition import Array
from mcrl.runs.run import Run
from mcrl.worlds.adapter import legal
from mcrl.worlds.car import StackedCar

More = Callable[[Run], Mapping[str, Array | None]]
"""Further arrays, with every seed on the first axis. A None drops one of the usual ones."""
# The most levels in a row, and the finest step between them.
MAP_GRAIN, OTHER_GRAIN = (48, 2.0**-20), (250, 2.0**-20)
GRAINS = {
    "positions": (2**13, 2.0**-12),
    "throttles": (16, 2.0**-6),
    "value_map": (48, 2.0**-4),
    "policy_map": (24, 2.0**-7),
    "visit_map": (48, 1.0),
    "bonus_map": (100, 2.0**-20),
}


class Drives(NamedTuple):
    """Each seed's greedy episode from the first test start, and its score over them all."""

    positions: Array
    throttles: Array
    drive_steps: Array
    drive_return: Array
    drive_arrived: Array
    score: Array


def drives(run: Run) -> Drives:
    """What `evaluate` finds, in a small share of its time: all the cars step together."""
    car, shape = run.task.car, (len(run.recipe.seeds), len(STARTS))
    assert car, "only a run on a car can be recorded"
    cars = StackedCar(car, shape[0] * shape[1])
    obs, _ = cars.reset(seed=list(STARTS) * shape[0])
    positions = obs[:: shape[1], :1].repeat(car.max_steps + 1, axis=1)
    throttles, returns, steps = np.zeros_like(positions), np.zeros(shape), np.zeros(shape, int)
    arrived = np.zeros(shape, bool)
    for time in range(1, car.max_steps + 1):
        actions = legal(run.greedy_actions(obs.reshape(*shape, 2)), run.task.spaces.actions)
        obs, reward, at_flag, _, info = cars.step(actions.reshape(-1, *actions.shape[2:]))
        driving = ~arrived[:, 0]
        positions[driving, time:] = info["final_obs"][:: shape[1], :1][driving]
        throttles[driving, time] = actions.reshape(shape)[driving, 0] - (not car.continuous)
        returns += reward.reshape(shape) * ~arrived
        steps += ~arrived
        arrived |= at_flag.reshape(shape)
        if arrived.all():
            break
    return Drives(positions, throttles, steps[:, 0], returns[:, 0], arrived[:, 0], returns.mean(1))


def by_snapshot(run: Run) -> dict[str, Array | None]:
    """The drives and the maps, as `(seeds, snapshots + 1, ...)`."""
    recipe, history, frames = run.recipe, run.history, []
    assert run.task.car and history.visits_at is not None
    for count in range(1, recipe.snapshots + 2):
        then = replace(run, snapshots={name: kept[:count] for name, kept in run.snapshots.items()})
        values, actions = then.maps
        assert actions is not None
        maps = {"value_map": values, "policy_map": actions - (not run.task.car.continuous)}
        frames.append(drives(then)._asdict() | maps)
    visits = history.visits_at.swapaxes(0, 1)
    aid = "potential_map" if recipe.shaping and not recipe.bonus else "bonus_map"
    return {
        name: None if first is None else np.stack([frame[name] for frame in frames], axis=1)
        for name, first in frames[0].items()
    } | {
        "visit_map": np.ma.log2(visits).round().filled(np.nan),
        aid: None if history.aid_at is None else history.aid_at.swapaxes(0, 1),
    }


def record(run: Run, more: More | None = None) -> dict[str, Array]:
    """Every seed's curves, and all the rest for three seeds: the best, the median and the worst."""
    ranked = np.argsort(run.score.seed_returns, kind="stable")
    rows = np.array([ranked[-1], run.score.median_row, ranked[0]])
    curves = {name: shortened(each) for name, each in reports(run).items()}
    recorded = {"rows": rows}
    for name, array in {**curves, **by_snapshot(run), **(more(run) if more else {})}.items():
        if array is None:
            continue
        if array.ndim < 3:
            recorded[name] = array.astype(np.float32)
        else:
            usual = MAP_GRAIN if array.shape[-1] == MAP_BINS**2 else OTHER_GRAIN
            recorded |= pack(name, array[rows], *GRAINS.get(name, usual))
    return recorded
