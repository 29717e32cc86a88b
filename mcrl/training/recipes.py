"""Everything that decides what a run learns, and the agent and environments built from it."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pkgutil import resolve_name
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv

from mcrl.agents.base import Agent, settings_class
from mcrl.aids import AIDS, SHAPING, BonusName
from mcrl.parts.transition import Array
from mcrl.worlds.tasks import Task
from mcrl.worlds.wrappers import Rounds, Witness


@dataclass(frozen=True)
class Recipe:
    """A call to `train` with every default filled in, as plain data."""

    method: str
    env: str
    env_options: dict[str, Any]
    seeds: tuple[int, ...]
    budget: int
    unit: Literal["steps", "episodes"]
    shaping: str | None
    """`energy`, `height`, or the name of a potential of your own."""
    shaping_scale: float
    bonus: BonusName | None
    bonus_scale: float
    snapshots: int
    settings: dict[str, Any]
    wrapper: str | None = None
    """The name of the wrapper around the training environments."""
    variant: str = ""
    """A digest of the environment, if a function made one that `env` alone does not describe."""
    unbounded: list[int] = field(default_factory=list)
    """The axes of the observations whose bounds said nothing."""
    idle: list[str] = field(default_factory=list)
    """The settings that have no effect, given the others."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Recipe":
        return replace(cls(**stored), seeds=tuple(stored["seeds"]))

    @property
    def aids(self) -> list[str]:
        """The names of the aids in use, persistent noise and a wrapper among them."""
        persistent = self.settings.get("noise") == "persistent" and "persistent"
        return [aid for aid in (self.shaping, self.bonus, persistent, self.wrapper) if aid]

    @property
    def label(self) -> str:
        """Such as "dqn + energy"."""
        return " + ".join([self.method, *self.aids])

    @property
    def task(self) -> Task | None:
        """The task, if its name is enough to make it again."""
        # Only a registered id: Gymnasium would import a module that any other one named.
        if self.variant or self.env not in gymnasium.registry:
            return None
        return _named_task(self.env, json.dumps(self.env_options), tuple(self.unbounded))

    @property
    def world(self) -> str:
        """Equal for runs whose scores can be compared."""
        options = Task(self.env, self.env_options).scored_options
        return json.dumps([self.env, self.variant, options], sort_keys=True)

    def effective(self) -> dict[str, Any]:
        """The fields and the settings in one dictionary, less those that have no effect."""
        stated = asdict(self)
        stated = stated.pop("settings") | stated
        return {name: each for name, each in stated.items() if name not in ("idle", *self.idle)}


@cache
def _named_task(env: str, options: str, unbounded: tuple[int, ...]) -> Task:
    return Task(env, json.loads(options), unbounded)


def build_agent(recipe: Recipe, agent_class: type[Agent], task: Task) -> Agent:
    settings = settings_class(agent_class)(**recipe.settings)
    return agent_class(task.spaces.observations, task.spaces.actions, recipe.seeds, settings)


def potential_of(shaping: Any, task: Task) -> Callable[[Array], Array] | None:
    """`shaping` as a function of many observations."""
    if isinstance(shaping, str):
        if not task.car:
            raise ValueError(
                f"Shaping by {shaping} needs a MountainCar as Gymnasium makes it; "
                "for another task, pass a potential of your own."
            )
        return task.car.potential(shaping)

    def own(observations: Array) -> Array:
        values = np.array([shaping(task.spaces.decode(obs)) for obs in observations], float)
        if values.size != len(observations) or not np.isfinite(values).all():
            raise ValueError("A potential must return one finite number for an observation.")
        return values.ravel()

    return own if shaping else None


def build_envs(
    recipe: Recipe,
    agent: Agent,
    task: Task,
    potential: Callable[[Array], Array] | None = None,
    wrapper: Callable[[VectorEnv], VectorEnv] | None = None,
) -> tuple[VectorEnv, Witness | None]:
    """The training environments of all seeds inside their aids, and what watches beneath those."""
    envs: VectorEnv = task.stack(len(recipe.seeds), agent.n)
    if agent.in_rounds:
        envs = Rounds(envs)
    ours = type(agent).__module__.startswith("mcrl.agents.")
    if ours and not (potential or recipe.bonus or wrapper):
        return envs, None
    envs = witness = Witness(envs)
    if potential:
        envs = resolve_name(SHAPING)(envs, potential, recipe.shaping_scale, agent.settings.gamma)
    if recipe.bonus:
        envs = resolve_name(str(AIDS[recipe.bonus].wrapper))(envs, recipe.seeds, recipe.bonus_scale)
    return wrapper(envs) if wrapper else envs, witness
