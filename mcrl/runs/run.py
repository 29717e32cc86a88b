"""A finished run."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gymnasium import Env
from gymnasium.spaces import Box

from mcrl.agents.base import Agent, State
from mcrl.evaluation import STARTS, Episodes, Score, play, score_function, score_stack, start_list
from mcrl.history import History, map_states
from mcrl.methods import METHODS
from mcrl.parts.spaces import where_defined
from mcrl.parts.transition import Array
from mcrl.runs import exports, storage
from mcrl.training.recipes import Recipe, build_agent
from mcrl.worlds.adapter import legal
from mcrl.worlds.tasks import Task, find_task


class Maps(NamedTuple):
    """What each seed thinks of each cell of `History.visits`, as `(seeds, cells)`.

    A cell is NaN if your own agent has no answer there, as a dictionary has none for a wall.
    """

    values: Array | None
    actions: Array | None
    """The greedy action; of a continuous action, its first component."""


def agent_maps(agent: Agent, states: Array) -> Maps:
    seeds = len(agent.seeds)

    def actions_in(some: Array) -> Array:
        chosen = agent.act(np.stack([some] * seeds), greedy=True)
        return chosen.reshape(seeds, len(some), -1)[..., 0].T

    actions = where_defined(actions_in, states, np.full(seeds, np.nan)).T
    with np.errstate(all="ignore"):
        return Maps(agent.values(np.stack([states] * seeds)), actions)


@dataclass(eq=False, repr=False)
class Run:
    """What `train` and `load` return."""

    recipe: Recipe
    """The method, environment, seeds, budget, aids and settings."""
    history: History
    """The training episodes, and where each seed went."""
    snapshots: State
    """The agent's `state_dict` at even shares of the budget, on a new first axis."""
    seconds: float
    """The processor time that training took, for all seeds together."""
    interrupted: bool
    """Whether training was stopped before the budget was spent."""
    own_agent: bool
    """Whether the agent was a class of your own, which `load` needs again for it to act."""
    own_env: bool
    """Whether the environment came from a function of your own, likewise."""
    _agent_class: type[Agent] | None
    _task: Task | None
    diagnostics: dict[str, Array] = field(default_factory=dict)
    """What the agent reported, as `(seeds, points)` over even slices of the budget. NaN where
    a slice has no report."""

    def __repr__(self) -> str:
        recipe = self.recipe
        budget = f"{recipe.budget:,} {recipe.unit}" + ", interrupted" * self.interrupted
        return f"<Run of {recipe.label} on {recipe.env}: {len(recipe.seeds)} seeds, {budget}>"

    @property
    def task(self) -> Task:
        if self._task is None:
            raise ValueError(
                f"This run used its own environment ({self.recipe.env}); "
                "pass it again, as in mcrl.load(path, env=...)."
            )
        return self._task

    @cached_property
    def agent(self) -> Agent:
        """The agent, with each seed as it was at the end of its own budget."""
        return self.agent_at(-1)

    def agent_at(self, snapshot: int) -> Agent:
        """The agent after `snapshot / recipe.snapshots` of its budget."""
        if not -1 <= snapshot <= self.recipe.snapshots:
            raise IndexError(f"The snapshots are 0 to {self.recipe.snapshots}, not {snapshot}.")
        if self._agent_class is None and self.own_agent:
            raise ValueError(
                f"This run used its own agent ({self.recipe.method}); "
                "pass the class again, as in mcrl.load(path, agent=...)."
            )
        agent_class = self._agent_class or METHODS[self.recipe.method].agent_class
        agent = build_agent(self.recipe, agent_class, self.task)
        agent.load_state_dict(
            {name: kept[snapshot].copy() for name, kept in self.snapshots.items()}
        )
        return agent

    @cached_property
    def diverged(self) -> Array:
        """Which seeds ended with a NaN or an infinity in their state."""
        return self._diverged_at(-1)

    def _diverged_at(self, snapshot: int) -> Array:
        seeds = len(self.recipe.seeds)
        finite = np.ones(seeds, bool)
        for kept in self.snapshots.values():
            finite &= np.isfinite(kept[snapshot]).reshape(seeds, -1).all(axis=1)
        return ~finite

    @cached_property
    def score(self) -> Score:
        """`evaluate(run)` on the standard starts. A saved run holds it."""
        return evaluate(self)

    @cached_property
    def maps(self) -> Maps:
        """The final value and policy maps. A saved run holds them."""
        return self.maps_at(-1)

    def maps_at(self, snapshot: int) -> Maps:
        """The value and policy maps of `agent_at(snapshot)`."""
        if (states := map_states(self.task, self.history.extent)) is None:
            return Maps(None, None)
        agent = self.agent if snapshot == -1 else self.agent_at(snapshot)
        return agent_maps(agent, states)

    def greedy_actions(self, obs: Array) -> Array:
        """Every seed's greedy actions, for observations of shape `(seeds, n, ...)`."""
        return _greedy(self.agent, self.diverged, obs)

    def row_of(self, seed: int | None) -> int:
        """A seed's place in the stack. None stands for the seed with the median score."""
        if seed is None:
            return self.score.median_row
        if seed not in self.recipe.seeds:
            seeds = np.array2string(np.array(self.recipe.seeds), threshold=8, separator=", ")
            raise ValueError(f"This run has no seed {seed}; its seeds are {seeds}.")
        return self.recipe.seeds.index(seed)

    def policy(self, seed: int | None = None) -> Callable[[Any], Any]:
        """One seed's greedy policy, from an observation to an action. By default, the median's."""
        row, spaces = self.row_of(seed), self.task.spaces

        def act(obs: Any) -> Any:
            action = self._actions_of(row, np.array([[spaces.encode(obs)]]))[0, 0]
            return spaces.own_action(legal(action, spaces.actions))

        return act

    def replay(self, seed: int | None = None, starts: Sequence[int] = STARTS) -> Episodes:
        """One seed's evaluation episodes, with their paths. By default, the median seed's."""
        row, starts = self.row_of(seed), start_list(starts)
        return play(lambda obs: self._actions_of(row, obs), self.task, starts, keep_paths=True)

    def _actions_of(self, row: int, obs: Array) -> Array:
        return self.greedy_actions(obs.repeat(len(self.recipe.seeds), axis=0))[row : row + 1]

    def save(self, path: str | Path, overwrite: bool = False) -> Path:
        """Write the run as a folder, all at once or not at all. Returns the folder.

        Args:
            path: A new or empty folder.
            overwrite: Replace a saved run at `path`, with its tables and pictures. Any other
                folder is never replaced. Nor is a finished run by an interrupted one, which goes
                to `path-interrupted`, with a warning.
        """
        plain = ("own_agent", "own_env", "seconds", "interrupted")
        facts = {"recipe": asdict(self.recipe)} | {name: getattr(self, name) for name in plain}
        arrays = {"agent": self.snapshots, "history": vars(self.history), "score": vars(self.score)}
        arrays |= {"maps": self.maps._asdict(), "diagnostics": self.diagnostics}
        tables = exports.tables(self.recipe, self.score, self.history, self.diagnostics)
        folder = storage.save(Path(path), overwrite, facts, arrays, tables)
        if folder != Path(path):
            warnings.warn(f"{path} holds a finished run, so this went to {folder}.", stacklevel=2)
        return folder


def _greedy(agent: Agent, diverged: Array, obs: Array) -> Array:
    """A seed that diverged has no policy: it takes the lowest action."""
    with np.errstate(all="ignore"):
        actions = agent.act(obs, greedy=True)
    if diverged.any():
        space = agent.action_space
        actions[diverged] = space.low if isinstance(space, Box) else 0
    return actions


def evaluate(
    run: Run | Callable[[Any], Any],
    starts: Iterable[int] = STARTS,
    *,
    snapshot: int = -1,
    env: str | Callable[[], Env] | None = None,
    env_options: dict[str, Any] | None = None,
) -> Score:
    """Play each seed's greedy policy, or any function of one observation, once from each start.

    Args:
        run: A run from `train` or `load`, or a function from an observation to an action.
        starts: Reset seeds of the environment, at most 10,000.
        snapshot: Score `run.agent_at(snapshot)`, in place of the final agent.
        env: Where a function plays: a Gymnasium id, or a function that returns an environment.
        env_options: For `gymnasium.make`, with such an id.
    """
    if isinstance(run, str | PathLike) or not (isinstance(run, Run) or callable(run)):
        raise TypeError(
            "evaluate takes a run or a function; open a saved run with mcrl.load(path)."
        )
    if not isinstance(run, Run):
        if env is None or snapshot != -1:
            raise TypeError("To score a function, name its env, and no snapshot.")
        task = find_task(env, env_options or {})
        if task.options != task.scored_options:
            raise ValueError("A car's env_options apply to training alone; pass an env function.")
        return score_function(run, task, starts)
    if env is not None or env_options:
        raise TypeError("A run is scored where it trained; for another env, pass run.policy().")
    agent, diverged = run.agent_at(snapshot), run._diverged_at(snapshot)
    score = score_stack(partial(_greedy, agent, diverged), run.task, starts, len(diverged))
    successes = score.successes
    if successes is None and run.history.reports_success:
        successes = np.zeros(score.returns.shape, bool)
    episode, step = run.history.first_success()
    return replace(
        score,
        successes=None if successes is None else successes & ~diverged[:, None],
        first_success_episode=episode,
        first_success_step=step,
        diverged=diverged,
    )
