"""Noise on actions: ε-greedy with its schedules, and Gaussian noise. White or persistent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from mcrl.parts.bounds import Fraction, Needs, Rate, Size
from mcrl.parts.streams import Streams
from mcrl.parts.transition import Array, Transition

Noise = Literal["white", "persistent"]
PERSISTENT = Needs("noise='persistent'", lambda s: s.noise == "persistent")
RANDOM = Needs("epsilon above 0", lambda s: s.epsilon > 0)
ROOM = Needs("epsilon above epsilon_floor", lambda s: s.epsilon > s.epsilon_floor)
FALLING = Needs("a falling epsilon_schedule", lambda s: s.epsilon_schedule != "constant")
LINEAR = Needs("epsilon_schedule='linear'", lambda s: s.epsilon_schedule == "linear")
DECAYING = Needs("epsilon_schedule='exponential'", lambda s: s.epsilon_schedule == "exponential")
REACHED = Needs("epsilon at least as large", lambda s: s.epsilon >= s.epsilon_floor)


@dataclass(frozen=True)
class EpsilonSettings:
    epsilon_schedule: Literal["constant", "linear", "exponential"] = "linear"
    """How ε, the share of random actions, changes during training."""
    epsilon: Fraction = 0.1
    """ε at the start."""
    epsilon_floor: Annotated[Fraction, FALLING, REACHED] = 0.02
    """Where a falling ε stops."""
    epsilon_decay: Annotated[Rate, DECAYING, ROOM] = 0.995
    """Exponential schedule: the factor applied to ε after each episode."""
    epsilon_span: Annotated[Rate, LINEAR, ROOM] = 0.5
    """Linear schedule: the share of the budget over which ε falls."""
    noise: Annotated[Noise, RANDOM] = "white"
    """Whether a random action lasts one step (white) or is held for many (persistent)."""
    hold: Annotated[Size, PERSISTENT] = 20
    """Persistent noise: how many steps a random action is held."""


def scheduled_epsilon(settings: EpsilonSettings, progress: Array, episodes: Array) -> Array:
    """ε for each seed, given the share of its budget spent and its episodes finished."""
    start = settings.epsilon
    floor = min(settings.epsilon_floor, start)
    match settings.epsilon_schedule:
        case "constant":
            return np.full(progress.shape, start)
        case "linear":
            return np.maximum(floor, start - (start - floor) / settings.epsilon_span * progress)
        case "exponential":
            return np.maximum(floor, start * settings.epsilon_decay**episodes)


def epsilon_greedy(values: Array, explore: Array, lots: Array) -> Array:
    """Draw lots among the best actions, or among all of them where `explore` is true."""
    best = values == values.max(axis=-1, keepdims=True)
    return np.where(best | explore[..., None], lots, -1).argmax(axis=-1)


def chance_to_start_holding(epsilon: Array, hold: int) -> Array:
    """The chance that keeps the share of random steps at ε when each choice lasts `hold` steps."""
    return epsilon / (epsilon + hold * (1 - epsilon))


class EpsilonGreedy:
    """Chooses training actions from action values, for one episode a seed."""

    def __init__(self, seeds: Sequence[int], settings: EpsilonSettings) -> None:
        self.settings = settings
        self.random = Streams(seeds, "exploration")
        self.episodes = np.zeros(len(seeds))
        self.epsilon = np.full((len(seeds), 1), settings.epsilon)
        self.held_action: Array = np.zeros((len(seeds), 1), np.intp)
        self.steps_held: Array = np.zeros((len(seeds), 1), np.intp)  # how many are still to come
        self.ended = np.ones((len(seeds), 1), bool)
        self.promised: Array | None = None
        self.progress: Array | None = None

    def choose(self, values: Array) -> Array:
        """The action to take now."""
        if self.promised is None:
            return self._draw(values)
        promised, steps_held = self.promised, self.steps_held
        fresh = self._draw(values)  # it counts only where a new episode has voided the promise
        self.held_action = np.where(self.ended, fresh, promised)
        self.steps_held = np.where(self.ended, self.steps_held, steps_held)
        return self.held_action

    def promise(self, next_values: Array) -> Array:
        """Choose the next action early, as SARSA must. `choose` then keeps the promise."""
        self.promised = self._draw(next_values)
        return self.promised

    def advance(self, step: Transition) -> None:
        """Move the schedule on by one step."""
        self.ended = step.ended
        if some_ended := np.count_nonzero(self.ended):
            self.episodes += self.ended[:, 0]
            self.steps_held[self.ended] = 0
        if some_ended or step.progress is not self.progress:  # the loop makes a new one if it moved
            self.progress = step.progress
            self.epsilon = scheduled_epsilon(self.settings, step.progress, self.episodes)[:, None]

    def _draw(self, values: Array) -> Array:
        draws = self.random.uniform(1, 1 + values.shape[-1])
        coin, lots = draws[..., 0], draws[..., 1:]
        if self.settings.noise == "white":
            return epsilon_greedy(values, coin < self.epsilon, lots)
        return self._draw_and_hold(values, coin, lots)

    def _draw_and_hold(self, values: Array, coin: Array, lots: Array) -> Array:
        hold = self.settings.hold
        holding = self.steps_held > 0
        explore = coin < chance_to_start_holding(self.epsilon, hold)
        fresh_action = epsilon_greedy(values, explore, lots)
        self.held_action = np.where(holding, self.held_action, fresh_action)
        self.steps_held = np.where(holding, self.steps_held - 1, explore * (hold - 1))
        return self.held_action


def correlated_noise(previous: Array, fresh: Array, correlation: float) -> Array:
    """Noise that remembers its last value, and is as large as `fresh` on average."""
    return correlation * previous + (1 - correlation**2) ** 0.5 * fresh


class GaussianNoise:
    """Standard normal noise for each action, correlated from step to step if asked."""

    def __init__(self, seeds: Sequence[int], actions: int, correlation: float) -> None:
        self.random = Streams(seeds, "exploration")
        self.correlation = correlation
        self.value = self.random.normal(1, actions)

    def draw(self) -> Array:
        fresh = self.random.normal(*self.value.shape[1:])
        self.value = correlated_noise(self.value, fresh, self.correlation)
        return self.value
