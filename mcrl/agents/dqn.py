"""DQN, Double DQN and Dueling DQN: a network in place of the table."""

from dataclasses import dataclass
from typing import Annotated

import torch
from gymnasium.spaces import Discrete
from torch import Tensor

from mcrl.agents.base import Settings
from mcrl.agents.neural import NeuralAgent, Numbers, detached
from mcrl.parts.bounds import CONTINUOUS, Count, Fraction, Needs, Positive, Rate, Size, Steps
from mcrl.parts.exploration import EpsilonGreedy, EpsilonSettings
from mcrl.parts.features import Features
from mcrl.parts.networks import Network, picked, squared_error, tensor
from mcrl.parts.optimizer import Adam
from mcrl.parts.replay import Batch, Priorities, Replay, n_step_target
from mcrl.parts.spaces import choices
from mcrl.parts.streams import Streams
from mcrl.parts.transition import Array, Transition


@dataclass(frozen=True)
class DQNSettings(EpsilonSettings, Settings):
    double: bool = False
    """Let the learning network choose the next action, and the frozen one value it."""
    dueling: bool = False
    """Build Q from a state's value and each action's advantage."""
    hidden: Size = 64
    """Units in each of the two hidden layers."""
    standardize: Annotated[bool, CONTINUOUS] = False
    """Scale every input by the mean and spread seen so far, even where it has bounds."""
    learning_rate: Rate = 2e-3
    """Adam's step size at the start. It falls to 0 over the budget."""
    value_scale: Positive = 10.0
    """The network's outputs are multiplied by this, so that they need not grow large."""
    target_every: Steps = 250
    """Steps between copies of the learning network into the frozen one."""
    buffer_size: Steps = 100_000
    """How many of its latest steps each seed remembers."""
    batch_size: Size = 64
    """Remembered steps in each update."""
    n_step: Size = 4
    """How many observed rewards a target holds before it turns to an estimate."""
    update_every: Size = 4
    """Steps between updates."""
    warmup: Count = 1000
    """Steps before the first update."""
    prioritized: bool = False
    """Replay steps in proportion to their TD error."""
    priority_exponent: Annotated[Fraction, Needs("prioritized", lambda s: s.prioritized)] = 0.6
    """How strongly priorities count: 0 is uniform replay."""


def dqn_next_value(frozen_q: Tensor) -> Tensor:
    """The frozen network both chooses the best next action and says what it is worth."""
    return frozen_q.amax(dim=-1)


def double_next_value(learning_q: Tensor, frozen_q: Tensor) -> Tensor:
    """One network chooses and the other values, so a lucky overestimate is not believed twice."""
    best_action = learning_q.max(dim=-1, keepdim=True).indices
    return frozen_q.gather(-1, best_action).squeeze(-1)


def dueling_q(value: Tensor, advantages: Tensor) -> Tensor:
    """How good the state is, plus how much better than average each action is there."""
    return value + advantages - advantages.mean(-1)[..., None]


class QNetwork(Network):
    """A value for each action, in units of reward."""

    def __init__(self, random: Streams, inputs: int, actions: int, settings: DQNSettings) -> None:
        self.dueling, self.scale, hidden = settings.dueling, settings.value_scale, settings.hidden
        super().__init__(random, (inputs, hidden, hidden, actions + self.dueling), 1 / self.scale)

    def forward(self, inputs: Tensor) -> Tensor:
        q = super().forward(inputs) * self.scale
        return dueling_q(q[..., :1], q[..., 1:]) if self.dueling else q


class DQN(NeuralAgent):
    """Q-learning on replayed steps, with targets from a frozen copy of the network."""

    settings: DQNSettings
    action_types = (Discrete,)

    def setup(self) -> None:
        settings, seeds, actions = self.settings, self.seeds, choices(self.action_space)
        self.features = Features(self.observation_space, len(seeds), settings.standardize)
        self.network = QNetwork(Streams(seeds, "weights"), self.features.size, actions, settings)
        self.frozen = self.network.frozen()
        self.optimizer = Adam(self.network, rate=settings.learning_rate)
        self.explorer = EpsilonGreedy(seeds, settings)
        self.replay = Replay(seeds, self.features, 1, settings)
        if settings.prioritized:
            self.priorities = Priorities(self.replay, settings.priority_exponent)

    @torch.inference_mode()
    def action_values(self, obs: Array) -> Array:
        return self.network(self.inputs(obs)).numpy()

    def act(self, obs: Array, greedy: bool = False) -> Array:
        q = self.action_values(obs)
        return q.argmax(axis=-1) if greedy else self.explorer.choose(q)

    def observe(self, step: Transition) -> None:
        self.replay.add(step)
        self.explorer.advance(step)
        self.report(epsilon=self.explorer.epsilon)
        if self.replay.update_is_due and self.settings.prioritized:
            batch, weights = self.priorities.sample(step.progress)
            self.report(**(numbers := self.update(batch, tensor(step.progress), weights)))
            self.priorities.update(numbers["td_error"])
        elif self.replay.update_is_due:
            self.report(**self.update(self.replay.sample(), tensor(step.progress)))
        if self.replay.steps % self.settings.target_every == 0:
            self.frozen.move_towards(self.network, 1)

    def estimate_and_target(self, batch: Batch) -> tuple[Tensor, Tensor]:
        with torch.no_grad():  # the target is a fact to move towards, not a thing to change
            frozen_q = self.frozen(batch.next_obs)
            if self.settings.double:
                next_value = double_next_value(self.network(batch.next_obs), frozen_q)
            else:
                next_value = dqn_next_value(frozen_q)
        estimate = picked(self.network(batch.obs), batch.action[..., 0])
        return estimate, n_step_target(batch.reward, batch.discount, next_value)

    def update(self, batch: Batch, progress: Tensor, weights: Tensor | None = None) -> Numbers:
        estimate, target = self.estimate_and_target(batch)
        loss = squared_error(estimate, target)
        self.optimizer.minimize(loss if weights is None else weights * loss, progress)
        return detached(loss=loss, td_error=(target - estimate).abs(), value=estimate)

    def values(self, obs: Array) -> Array:
        return self.action_values(obs).max(axis=-1)

    def networks(self) -> dict[str, Network]:
        return {"network": self.network}

    def samples_at_once(self, episode_length: int) -> int:
        return self.settings.batch_size
