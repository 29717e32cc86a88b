"""What the tile-coding chapter measures at each snapshot."""

import numpy as np

from mcrl.agents.base import Agent
from mcrl.evaluation import STARTS
from mcrl.parts.transition import Array
from mcrl.runs.run import Run
from mcrl.worlds import CAR
from mcrl.worlds.car import CARS


def greedy_test(agent: Agent, start_positions: Array) -> tuple[Array, Array]:
    """Each seed's mean steps and arrivals. Gymnasium's own car is too slow for so many tests."""
    car = CARS[CAR]
    position = np.tile(start_positions, (len(agent.seeds), 1))
    velocity, steps = np.zeros_like(position), np.zeros_like(position)
    arrived: Array = np.zeros(position.shape, bool)
    for _ in range(car.max_steps):
        obs = np.stack([position, velocity], axis=-1).astype(np.float32)
        position, velocity = car.drive(position, velocity, agent.act(obs, greedy=True) - 1)
        steps += ~arrived
        arrived |= car.at_flag(position, velocity)
        if arrived.all():
            break
    return steps.mean(axis=1), arrived.sum(axis=1)


def measure_tests(run: Run) -> dict[str, Array]:
    """The greedy policy's `returns` and `arrivals` on the standard starts: `(snapshots, seeds)`."""
    env, positions = run.task.make(), []
    for start in STARTS:
        env.reset(seed=start)
        positions.append(env.get_wrapper_attr("state")[0])
    agents = map(run.agent_at, range(run.recipe.snapshots + 1))
    tests = np.array([greedy_test(agent, np.array(positions)) for agent in agents])
    return {"returns": -tests[:, 0], "arrivals": tests[:, 1].astype(np.uint8)}


def measure_maps(run: Run) -> dict[str, Array]:
    """The median seed's `values`, rounded down, and `actions`: `(snapshots, cells)`."""
    maps = np.array([run.maps_at(snapshot) for snapshot in range(run.recipe.snapshots + 1)])
    values, actions = maps[:, :, run.score.median_row].swapaxes(0, 1)
    return {"values": np.floor(values).astype(np.int16), "actions": actions.astype(np.int8)}
