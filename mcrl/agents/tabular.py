"""Q-learning and SARSA: one number for each state and action."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from gymnasium.spaces import Discrete

from mcrl.agents.base import Agent, Settings, State
from mcrl.parts.bounds import CONTINUOUS, Bounds, Corner, Fraction, Rate, Size
from mcrl.parts.exploration import FALLING, REACHED, EpsilonGreedy, EpsilonSettings
from mcrl.parts.returns import td_target
from mcrl.parts.spaces import Grid, choices, covered, remembering
from mcrl.parts.transition import Array, Transition


@dataclass(frozen=True)
class TDSettings(EpsilonSettings, Settings):
    gamma: Fraction = 1.0
    """γ, the discount: what a reward is worth for each step that it is delayed."""
    epsilon_floor: Annotated[Fraction, FALLING, REACHED] = 0.0
    """Where a falling ε stops."""
    target: Literal["q", "sarsa"] = "q"
    """Whose value follows a step: the best next action's (q), or that of the one taken (sarsa)."""
    alpha: Rate = 0.3
    """α, the step size: how far an estimate moves towards its target."""
    alpha_fall: Fraction = 1.0
    """The share of α that is lost, evenly, by the end of the budget."""
    initial_value: Annotated[float, Bounds(-1_000_000, 1_000_000)] = 0.0
    """What every action is believed to be worth before it is tried."""
    low: Annotated[Corner, CONTINUOUS] = None
    """Where the grid begins on each axis, if not at the observations' own bounds."""
    high: Annotated[Corner, CONTINUOUS] = None
    """Where it ends. A state beyond the grid counts as the nearest one on it."""

    def alpha_at(self, progress: Array) -> Array:
        """Each seed's step size."""
        return self.alpha - self.alpha * self.alpha_fall * progress[:, None]


@dataclass(frozen=True)
class TableSettings(TDSettings):
    bins: Annotated[Size, CONTINUOUS] = 16
    """Cells along each axis, where observations are continuous."""


def q_next_value(next_q: Array) -> Array:
    """Q-learning expects the best action to come next."""
    return next_q.max(axis=-1)


def sarsa_next_value(next_q: Array, next_action: Array) -> Array:
    """SARSA expects the action that really comes next, random or not."""
    return np.take_along_axis(next_q, next_action[..., None], axis=-1)[..., 0]


def value_of_next(next_q: Array, target: str, explorer: EpsilonGreedy) -> Array:
    """The one place where Q-learning and SARSA differ."""
    if target == "sarsa":
        return sarsa_next_value(next_q, explorer.promise(next_q))
    return q_next_value(next_q)


def td_update(estimate: Array, target: Array, alpha: Array | float) -> Array:
    """Move an estimate part of the way towards its target."""
    td_error = target - estimate
    return estimate + alpha * td_error


class TableAgent(Agent):
    """A Q-table over the states, or over the cells of a grid laid on them."""

    settings: TableSettings
    action_types = (Discrete,)

    def setup(self) -> None:
        settings = self.settings
        self.grid = Grid(
            covered(self.observation_space, settings.low, settings.high), settings.bins
        )
        shape = (len(self.seeds), self.grid.size, choices(self.action_space))
        self.q = np.full(shape, settings.initial_value, dtype=np.float64)
        # The seeds' tables lie end to end, as one index is quicker than two.
        self.table = self.q.reshape(-1, shape[-1])
        first_row = self.grid.size * np.arange(len(self.seeds))[:, None]
        self.rows = remembering(lambda obs: first_row + self.grid.cell(obs))
        self.explorer = EpsilonGreedy(self.seeds, settings)

    def action_values(self, obs: Array) -> Array:
        return self.table.take(self.rows(obs), axis=0)

    def act(self, obs: Array, greedy: bool = False) -> Array:
        q = self.action_values(obs)
        return q.argmax(axis=-1) if greedy else self.explorer.choose(q)

    def observe(self, step: Transition) -> None:
        alpha, gamma = self.settings.alpha_at(step.progress), self.settings.gamma
        cell = (self.rows(step.obs), step.action)
        next_q = self.action_values(step.next_obs)
        next_value = value_of_next(next_q, self.settings.target, self.explorer)
        target = td_target(step.reward, next_value, step.terminated, gamma)
        estimate = self.table[cell]
        self.table[cell] = td_update(estimate, target, alpha)
        self.report(td_error=abs(target - estimate), value=estimate, epsilon=self.explorer.epsilon)
        self.explorer.advance(step)

    def values(self, obs: Array) -> Array:
        return self.action_values(obs).max(axis=-1)

    def state_dict(self) -> State:
        return {"q": self.q}
