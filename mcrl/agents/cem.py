"""The cross-entropy method: try many policies, and draw the next ones from around the best."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from gymnasium.spaces import Box

from mcrl.agents.base import Agent, Settings, State
from mcrl.parts.bounds import CONTINUOUS_ACTIONS, Fraction, Positive, Several, Size, Weight
from mcrl.parts.features import Features
from mcrl.parts.spaces import UnitBox, choices
from mcrl.parts.streams import generator
from mcrl.parts.transition import Array, Transition


@dataclass(frozen=True)
class CEMSettings(Settings):
    gamma: Fraction = 1.0
    """γ, the discount: what a reward is worth for each step that it is delayed."""
    hidden: Size = 16
    """Units in the one hidden layer."""
    biases: bool = True
    """Give the hidden units biases."""
    output_scale: Annotated[Positive, CONTINUOUS_ACTIONS] = 1.0
    """Continuous actions are the network's output times this."""
    candidates: Several = 100
    """Policies tried in each generation."""
    elites: Size = 10
    """How many of the best set the next generation."""
    starts: Size = 8
    """Episodes that each candidate plays."""
    spread: Positive = 1.0
    """The standard deviation of each weight in the first generation."""
    extra_spread: Weight = 0.2
    """Added to the elites' spread against early collapse. It falls to 0 over the budget."""

    def __post_init__(self) -> None:
        if self.elites > self.candidates:
            raise ValueError(
                f"elites ({self.elites}) cannot exceed candidates ({self.candidates})."
            )


def refit(candidates: Array, scores: Array, elites: int) -> tuple[Array, Array]:
    """The mean and spread of the best candidates' weights."""
    best = candidates[np.argsort(-scores, kind="stable")[:elites]]
    return best.mean(axis=0), best.std(axis=0)


class CEM(Agent):
    """A Gaussian over the weights of a tiny policy. It has no gradients and no values."""

    settings: CEMSettings
    in_rounds = True

    def setup(self) -> None:
        settings, seeds = self.settings, len(self.seeds)
        self.n = settings.candidates * settings.starts
        self.features = Features(self.observation_space, seeds)
        self.box = UnitBox(self.action_space) if isinstance(self.action_space, Box) else None
        outputs = self.box.size if self.box else choices(self.action_space)
        # A row for each hidden unit: its input weights, its bias, and its output weights.
        shape = (settings.hidden, self.features.size + settings.biases + outputs)
        self.mean = np.zeros((seeds, *shape), np.float32)
        self.spread = np.full_like(self.mean, settings.spread)
        self.candidates = np.zeros((seeds, settings.candidates, *shape), np.float32)
        self.returns, self.discount = np.zeros((seeds, self.n)), np.ones((seeds, 1))
        self.generators = [generator(seed, "candidates") for seed in self.seeds]
        for row in range(seeds):
            self.draw_generation(row)

    def act(self, obs: Array, greedy: bool = False) -> Array:
        weights = self.mean[:, None] if greedy else self.candidates
        size, biases = self.features.size, self.settings.biases
        inputs = self.features(obs).reshape(*weights.shape[:2], -1, size)
        hidden = inputs @ weights[..., :size].mT
        if biases:
            hidden += weights[..., None, :, size]
        outputs = (np.tanh(hidden) @ weights[..., size + biases :]).reshape(*obs.shape[:2], -1)
        if self.box:
            return self.box.from_unit(self.settings.output_scale * outputs)
        return outputs.argmax(axis=-1)

    def observe(self, step: Transition) -> None:
        self.features.see(step.next_obs)
        self.returns += self.discount * step.reward
        self.discount *= self.settings.gamma
        for row in step.round_over.nonzero()[0].tolist():
            self.select(row, step.progress[row])
            self.report(row, spread=self.spread[row])
            self.draw_generation(row)

    def select(self, row: int, progress: float) -> None:
        settings = self.settings
        scores = self.returns[row].reshape(settings.candidates, settings.starts).mean(axis=1)
        if scores.min() == scores.max():
            return  # "the best" of a tie is an arbitrary few, and would only narrow the search
        self.mean[row], spread = refit(self.candidates[row], scores, settings.elites)
        self.spread[row] = spread + settings.extra_spread * (1 - progress)

    def draw_generation(self, row: int) -> None:
        noise = self.generators[row].standard_normal(self.candidates.shape[1:])
        self.candidates[row] = self.mean[row] + self.spread[row] * noise
        self.returns[row], self.discount[row] = 0, 1

    def state_dict(self) -> State:
        return {"mean": self.mean, "spread": self.spread} | self.features.seen
