"""A planner: remember every step, fit a model to the memory, and solve the model."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Discrete, Space
from scipy.sparse import csr_array
from scipy.spatial import KDTree
from scipy.special import expit

from mcrl.agents.base import Agent, Settings, State
from mcrl.parts.bounds import CONTINUOUS, DISCRETE, Bounds, Corner, Fraction, Rate, Size, Steps
from mcrl.parts.lattice import Lattice
from mcrl.parts.spaces import Grid, UnitBox, choices, covered, limits
from mcrl.parts.streams import Streams
from mcrl.parts.transition import Array, Transition
from mcrl.parts.value_iteration import transition_matrix, value_iteration

MOST_AXES, MOST_ACTIONS = 3, 32
FITTED_POINTS = 1600  # a model is smoother than its values, so it needs far fewer points
HORIZON = 100  # steps that the explorer looks ahead
ANY = -1  # in place of an action, where the explorer has no preference


@dataclass(frozen=True)
class PlannerSettings(Settings):
    gamma: Fraction = 0.999995
    """γ, the discount: what a reward is worth for each step that it is delayed."""
    sweeps: Size = 600
    """The most sweeps of value iteration in a plan, and so how far ahead it looks."""
    pairs: Annotated[int, Bounds(1000, 2_000_000), CONTINUOUS] = 200_000
    """The size of a plan: lattice points times actions."""
    plans: Size = 5
    """How many times the greedy policy is planned, at even shares of the budget."""
    patience: Steps = 20
    """Steps in the unknown after which the explorer plans again."""
    radius: Annotated[Rate, CONTINUOUS] = 0.1
    """A state is known once a step has begun this near, as a share of each axis (twice with 3)."""
    neighbours: Annotated[int, Bounds(2, 256), CONTINUOUS] = 32
    """How many remembered steps each local line is fitted to."""
    tries: Annotated[Size, DISCRETE] = 5
    """An action is known in a state once it has been tried there this often."""
    epsilon: Fraction = 0.2
    """ε, the share of random actions in training. They show what the other actions do."""
    low: Annotated[Corner, CONTINUOUS] = None
    """Where the lattice begins on each axis, if not at the observations' own bounds."""
    high: Annotated[Corner, CONTINUOUS] = None
    """Where it ends. A state beyond the lattice counts as the nearest one on it."""


class Memory(NamedTuple):
    """One seed's steps. Continuous states run from 0 to 1, and an action is a row of the menu."""

    state: Array
    action: Array
    reward: Array
    next_state: Array
    ended: Array


class Model(NamedTuple):
    """For each action and state: what it pays, where it leads, and whether we have been there."""

    rewards: Array
    matrix: csr_array
    known: Array


def counted_model(memory: Memory, states: int, actions: int, enough: int) -> Model:
    """Where states are discrete, expect what has happened, as often as it has happened."""
    pair, pairs = memory.action * states + memory.state[:, 0], actions * states
    tries = np.bincount(pair, minlength=pairs)
    share = 1 / tries[pair]
    rewards = np.bincount(pair, share * memory.reward, pairs)
    rewards[tries == 0] = -hope(memory)  # only the explorer should take an untried action
    matrix = csr_array((share * ~memory.ended, (pair, memory.next_state[:, 0])), (pairs, states))
    return Model(rewards.reshape(actions, -1), matrix, tries.reshape(actions, -1) >= enough)


def nearest(remembered: Array, wanted: Array, count: int) -> tuple[Array, Array]:
    """The distances and indices of the `count` nearest rows, or of all if there are fewer."""
    return KDTree(remembered).query(wanted, range(1, min(count, len(remembered)) + 1))


def fit_lines(inputs: Array, outputs: Array) -> Array:
    """Least squares for each group of steps: `outputs ≈ inputs @ line`."""
    pull = np.diag([1e-4] * (inputs.shape[-1] - 1) + [0])
    usual, trusted = np.zeros((len(pull), outputs.shape[-1])), inputs
    for _ in range(3):
        # What a group leaves open, such as an action it never took, follows the usual line.
        lines = np.linalg.solve(trusted.mT @ inputs + pull, trusted.mT @ outputs + pull @ usual)
        usual = np.median(lines, axis=0)
        # A step far off its line, such as a crash into a wall, counts for less next time.
        miss = np.square(inputs @ lines - outputs).sum(axis=-1, keepdims=True)
        trusted = inputs / (1 + miss / (9 * np.median(miss) + 1e-12))
    return lines


def fit_borders(inputs: Array, ended: Array, pull: Array) -> Array:
    """Logistic regression for each group, by Newton's method: it ends if `inputs @ line > 0`."""
    lines = np.zeros((len(inputs), len(pull), 1))
    for _ in range(12):
        chance = expit(inputs @ lines)
        slope = inputs.mT @ (ended[..., None] - chance) - pull @ lines
        lines += np.linalg.solve((chance * (1 - chance) * inputs).mT @ inputs + pull, slope)
    return lines


class LocalModel:
    """Where states are continuous, expect what the nearest remembered steps did."""

    def __init__(self, memory: Memory, fitted: Lattice, menu: Array, settings: PlannerSettings):
        self.memory, self.fitted, self.menu = memory, fitted, menu
        self.radius = settings.radius * max(len(fitted.shape) - 1, 1)
        self.moves, self.terms = memory.next_state - memory.state, np.c_[menu, np.ones(len(menu))]
        states, ended = fitted.states, memory.ended
        self.distance = nearest(memory.state, states, 1)[0]
        self.change = self.changes(states, settings.neighbours)
        # Endings are rare, so their border takes many more steps to place.
        self.ending = self.endings(states, 8 * settings.neighbours)
        # A step pays what its action usually pays there, plus a prize if it ends the episode.
        pairs = states.repeat(len(menu), axis=0), np.tile(np.arange(len(menu)), fitted.size)
        self.pay = self.recall(memory.reward, ~ended, *pairs, 10)
        prizes = memory.reward - self.recall(memory.reward, ~ended, memory.state, memory.action, 10)
        self.prize = self.recall(prizes, ended, *pairs, 0.1)

    def changes(self, states: Array, neighbours: int) -> Array:
        """How each action moves each state, by a line through nearby steps."""
        _, near = nearest(self.memory.state, states, neighbours)
        offsets = self.memory.state[near] - states[:, None]
        inputs = np.dstack([offsets, self.terms[self.memory.action[near]]])
        lines = fit_lines(inputs, self.moves[near])
        # At the state itself the offset is zero, which leaves c(a).
        return self.terms @ lines[:, states.shape[1] :]

    def endings(self, states: Array, neighbours: int) -> Array:
        """Above zero where an action ends the episode."""
        memory, axes = self.memory, states.shape[1]
        close = KDTree(memory.state[memory.ended]).query(states)[0] < 0.15
        _, near = nearest(memory.state, states[close], neighbours)
        landing = memory.next_state[near] - states[close, None]
        inputs = np.dstack([landing, self.moves[near], self.terms[memory.action[near]]])
        # Where a step lands explains an ending most readily; how it got there counts for less.
        pull = np.diag([1e-5] * axes + [1e-3] * axes + [1] * self.menu.shape[1] + [1e-3])
        lines = fit_borders(inputs, memory.ended[near], pull)
        by_landing, by_move, by_action = np.split(lines, [axes, 2 * axes], axis=1)
        scores = np.full((len(states), len(self.menu), 1), -30.0)
        scores[close] = self.change[close] @ (by_landing + by_move) + self.terms @ by_action
        return scores

    def recall(self, paid: Array, among: Array, state: Array, action: Array, gap: float) -> Array:
        """What the most similar step paid. Unlike actions count as about `gap` apart."""
        if not among.any():
            return np.zeros(len(state))
        steps = np.c_[self.memory.state, gap * self.menu[self.memory.action]][among]
        return paid[among][nearest(steps, np.c_[state, gap * self.menu[action]], 1)[1][:, 0]]

    def error(self, later: Memory) -> float:
        """How far it misses the steps that came after it was fitted, as a share of their length."""
        state, action, _, after, _ = (field[len(self.memory.state) :] for field in later)
        corners, weights = self.fitted.blend(state)
        change = (self.change[corners, action[:, None]] * weights[..., None]).sum(axis=1)
        return np.abs(state + change - after).sum() / (np.abs(after - state).sum() or 1)

    def on(self, lattice: Lattice) -> Model:
        """The model, read at every point of a lattice."""
        states = lattice.states
        blend = transition_matrix(self.fitted, states, np.zeros(lattice.size, bool))
        ending, pay, prize, distance = (
            (blend @ table.reshape(self.fitted.size, -1)).T
            for table in (self.ending, self.pay, self.prize, self.distance)
        )
        after = np.stack([states + blend @ change for change in self.change.swapaxes(0, 1)])
        rewards = (pay + prize * (ending > 0)).astype(np.float32, order="C")
        matrix = transition_matrix(lattice, after, ending > 0).astype(np.float32)
        return Model(rewards, matrix, np.broadcast_to(distance < self.radius, rewards.shape))


def hope(memory: Memory) -> float:
    """More than the rewards seen so far could pay the explorer."""
    repeats = np.where(memory.ended, 1, HORIZON)
    return 2 * np.abs(memory.reward * repeats).max() or 1.0


def explorers_plan(model: Model, hope: float) -> Array:
    """Action values, if a step into the unknown paid `hope` and was the last."""
    rewards = np.where(model.known, model.rewards, hope)
    matrix = (model.matrix * model.known.reshape(-1, 1)).tocsr()
    return value_iteration(rewards, matrix, 1 - 1 / HORIZON, HORIZON)


def menu_of(space: Space) -> tuple[Array, Array]:
    """The actions that the planner chooses from: as inputs to its model, and as they are sent."""
    if isinstance(space, Discrete):
        return np.eye(choices(space)), np.arange(choices(space))
    box = UnitBox(space)
    # Cubes of an even row: fine choices near the middle, and both extremes.
    menu = Lattice(-np.ones(box.size), np.ones(box.size), 9 // box.size | 1).states ** 3
    return menu, box.from_unit(menu.astype(np.float32))


def unit_lattice(axes: int, size: float) -> Lattice:
    # An even count puts a border at the middle of each axis, where many things come to rest.
    return Lattice(np.zeros(axes), np.ones(axes), 2 * round(min(size ** (1 / axes), 500) / 2))


def refuse_if_large(observations: Space, actions: Space) -> None:
    if isinstance(observations, Box) and (axes := observations.low.size) > MOST_AXES:
        raise ValueError(
            f"The planner takes at most {MOST_AXES} state variables, as each one multiplies the "
            f"size of its lattice, and this task has {axes}; use a network."
        )
    if (3**actions.low.size if isinstance(actions, Box) else choices(actions)) > MOST_ACTIONS:
        raise ValueError(
            f"The planner weighs every action in every state, so it takes at most {MOST_ACTIONS} "
            f"actions or 3 continuous controls, and {actions} has more; use a network."
        )


class Planner(Agent):
    """One model and two plans: a hopeful one to explore by, and a plain one to be judged by."""

    settings: PlannerSettings

    def setup(self) -> None:
        settings, space, seeds = self.settings, self.observation_space, len(self.seeds)
        refuse_if_large(space, self.action_space)
        self.menu, self.actions = menu_of(self.action_space)
        self.grid = None if isinstance(space, Box) else Grid(space, bins=1)
        if self.grid:  # the states themselves are the lattice
            points = max(self.grid.size, 2)
            self.coarse = self.fine = Lattice(np.zeros(1), np.array([points - 1]), points)
        else:
            self.low, self.high = limits(covered(space, settings.low, settings.high))
            self.coarse = unit_lattice(len(self.low), FITTED_POINTS)
            self.fine = unit_lattice(len(self.low), settings.pairs / len(self.menu))
        self.best = np.zeros((seeds, self.fine.size), np.uint8)
        self.hopeful = np.full((seeds, self.coarse.size), ANY)
        self.value = np.zeros((seeds, self.coarse.size), np.float32)
        self.known = np.zeros((seeds, len(self.menu), self.coarse.size), bool)
        self.steps: list[list[tuple[Array, ...]]] = [[] for _ in self.seeds]
        self.models: dict[int, LocalModel] = {}
        self.strayed, self.progress, self.pace = np.zeros(seeds), np.zeros(seeds), np.ones(seeds)
        self.each_seed = np.arange(seeds)[:, None]
        self.streams = Streams(self.seeds, "exploration")

    def states(self, obs: Array) -> Array:
        if self.grid:
            return self.grid.cell(obs)[..., None].astype(np.intp)
        return (obs - self.low) / (self.high - self.low)

    def act(self, obs: Array, greedy: bool = False) -> Array:
        if greedy:
            return self.actions[self.best[self.each_seed, self.fine.nearest(self.states(obs))]]
        point = self.coarse.nearest(self.states(obs))
        hopeful = self.hopeful[self.each_seed, point]
        at_random = (self.streams.uniform(1) < self.settings.epsilon) | (hopeful == ANY)
        any_action = (self.streams.uniform(1) * len(self.menu)).astype(np.intp)
        self.chosen = np.where(at_random, any_action, hopeful)
        self.strayed += ~self.known[self.each_seed, self.chosen, point][:, 0]
        return self.actions[self.chosen]

    def observe(self, step: Transition) -> None:
        state, after = self.states(step.obs), self.states(step.next_obs)
        new = zip(
            state, self.chosen, step.reward.copy(), after, step.terminated.copy(), strict=True
        )
        for steps, latest in zip(self.steps, new, strict=True):
            steps.append(latest)
        due = self.plan_is_due(step)
        for row, steps in enumerate(self.steps):
            # A wrong model can keep the explorer from ever straying, so doubled memory counts too.
            doubled = len(steps) > len(steps[0][0]) + self.settings.patience
            if due[row] or doubled or self.strayed[row] >= self.settings.patience:
                self.plan(row, due[row])

    def plan_is_due(self, step: Transition) -> Array:
        """Progress does not count this step or episode yet, so look one ahead."""
        gained, self.progress = step.progress - self.progress, step.progress.copy()
        self.pace = np.where(gained > 0, gained, self.pace)
        before, after = np.floor(
            self.settings.plans * (self.progress + self.pace * [[0], [1]]) + 1e-9
        )
        return (after > before) & (self.progress < 1) & ((gained > 0) | step.ended[:, 0])

    def plan(self, row: int, greedy_too: bool) -> None:
        settings = self.settings
        memory = Memory(*map(np.concatenate, zip(*self.steps[row], strict=True)))
        self.steps[row], self.strayed[row] = [memory], 0
        if self.grid:
            model = counted_model(memory, self.fine.size, len(self.menu), settings.tries)
        else:
            if row in self.models:
                self.report(row, model_error=self.models[row].error(memory))
            self.models[row] = LocalModel(memory, self.coarse, self.menu, settings)
            model = self.models[row].on(self.coarse)
        q = explorers_plan(model, hope(memory))
        self.hopeful[row] = np.where(np.ptp(q, axis=0) > 0, q.argmax(axis=0), ANY)
        self.known[row] = model.known
        self.report(row, known=model.known.mean())
        if greedy_too:
            model = model if self.grid else self.models[row].on(self.fine)
            q = value_iteration(model.rewards, model.matrix, settings.gamma, settings.sweeps)
            self.best[row] = q.argmax(axis=0)
            self.value[row] = self.fine.interpolate(q.max(axis=0), self.coarse.states)

    def values(self, obs: Array) -> Array:
        rows = zip(self.value, self.states(obs), strict=True)
        return np.stack([self.coarse.interpolate(value, states) for value, states in rows])

    def state_dict(self) -> State:
        return {"best": self.best, "value": self.value}
