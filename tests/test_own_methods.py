"""A reader's own method, subclass or aid: it runs as written, and its record says what it was."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from probes import CAR, CONTINUOUS_CAR, GRID, TINY, assert_same_seed, tiny_run

import mcrl
from mcrl import plots
from mcrl.agents.base import settings_class
from mcrl.agents.dqn import DQN, DQNSettings
from mcrl.aids.base import Aid
from mcrl.plans import plan
from mcrl.worlds.car import CARS

FIRST_OF_EACH_CLASS = {entry.agent: name for name, entry in reversed(mcrl.METHODS.items())}.values()


class ExpectedSarsa(mcrl.SimpleAgent):
    def setup(self):
        self.q = defaultdict(lambda: np.zeros(self.action_space.n))

    def act(self, obs, greedy=False):
        if not greedy and self.rng.random() < 0.1:
            return self.action_space.sample()
        return self.q[obs].argmax()

    def observe(self, step):
        following = 0.9 * self.q[step.next_obs].max() + 0.1 * self.q[step.next_obs].mean()
        target = step.reward if step.terminated else step.reward + self.settings.gamma * following
        self.q[step.obs][step.action] += 0.5 * (target - self.q[step.obs][step.action])
        self.report(target=target)

    def value(self, obs):
        return self.q[obs].max()


def test_a_simple_agent_learns_and_is_the_same_alone_and_among_twenty(tmp_path):
    alone, stack = (mcrl.train(ExpectedSarsa, GRID, seeds, steps=600) for seeds in ([7], 20))
    assert alone.score.mean_return == 5
    np.testing.assert_array_equal(alone.maps.values[0], stack.maps.values[7])
    np.testing.assert_array_equal(alone.diagnostics["target"][0], stack.diagnostics["target"][7])
    stack.save(tmp_path)
    again = mcrl.load(tmp_path, agent=ExpectedSarsa)
    np.testing.assert_array_equal(again.maps_at(-1).values, stack.maps.values)
    assert not again.maps_at(0).values.any()


def test_a_simple_agent_gets_blackjacks_states_as_tuples():
    run = mcrl.train(ExpectedSarsa, "Blackjack-v1", episodes=3000)
    assert run.policy()((20, 10, 0)) == 0  # stick
    assert mcrl.evaluate(run, range(300)).mean_return > -0.3  # always hitting scores −1


def test_what_a_simple_agent_could_not_save_is_refused_before_training():
    class Hoarder(ExpectedSarsa):
        def setup(self):
            self.model = object()

    with pytest.raises(TypeError, match=r"self\.model holds <class 'object'>"):
        plan(Hoarder, GRID)


@pytest.mark.parametrize("method", FIRST_OF_EACH_CLASS)
def test_a_subclass_runs_as_its_parent_and_a_settings_class_states_what_runs(method):
    entry = mcrl.METHODS[method]
    same = type("Same", (entry.agent_class,), {})
    assert plan(method).recipe.settings == vars(settings_class(entry.agent_class)())
    for env in entry.defaults:
        assert vars(plan(same, env).recipe) == vars(plan(method, env).recipe) | {"method": "Same"}


def test_a_subclass_gets_the_same_result():
    same = type("Same", (DQN,), {})
    assert_same_seed(tiny_run(same, **TINY["dqn"]), tiny_run("dqn"), seed=1)


def test_a_default_that_a_subclass_declares_holds_on_every_task():
    @dataclass(frozen=True)
    class CalmSettings(DQNSettings):
        epsilon: float = 0.07

    class Calm(DQN):
        settings: CalmSettings

    assert {plan(Calm, env).recipe.settings["epsilon"] for env in (CAR, GRID)} == {0.07}


class Tip(Aid):
    def __init__(self, env, size):
        super().__init__(env)
        self.size = size

    def extra_reward(self, obs, terminated, info):
        return np.full(len(obs), self.size)


def test_an_own_aid_and_potential_are_named_in_the_saved_run(tmp_path):
    def energy(obs):
        return CARS[CAR].energy(obs) - 1

    tiny_run("sarsa", wrapper=partial(Tip, size=0.5), shaping=energy).save(tmp_path)
    assert "sarsa + own energy + Tip(size=0.5)" in repr(mcrl.load(tmp_path))
    ours, own = (tiny_run("sarsa", shaping=each, shaping_scale=3) for each in ("energy", energy))
    np.testing.assert_allclose(own.snapshots["q"], ours.snapshots["q"], atol=1e-4)


@pytest.mark.parametrize(
    ("method", "names"),
    [
        ("sarsa", "td_error value epsilon"),
        ("sarsa-lambda", "td_error value epsilon"),
        ("dqn", "loss td_error value epsilon"),
        ("reinforce", "loss entropy"),
        ("a2c", "loss value entropy"),
        ("ppo", "loss value entropy kl clipped"),
        ("td3", "loss td_error value"),
        ("sac", "loss td_error value entropy temperature"),
        ("cem", "spread"),
    ],
)
def test_diagnostics_are_each_seeds_own_and_are_saved(method, names, tmp_path):
    run, other = (tiny_run(method, seeds=seeds, bonus="count") for seeds in ([1, 7], [2, 7]))
    run.save(tmp_path)
    loaded = mcrl.load(tmp_path).diagnostics
    assert set(loaded) == {"bonus", *names.split()}
    for name, points in loaded.items():
        assert points.shape == (2, 200)
        assert np.isfinite(points).any(axis=1).all()
        np.testing.assert_array_equal(points[1], other.diagnostics[name][1])


def test_reported_epsilon_follows_its_schedule_over_the_budget():
    run = mcrl.train("q-learning", steps=2000, epsilon=1.0, epsilon_span=1.0)
    np.testing.assert_allclose(run.diagnostics["epsilon"][0], np.linspace(1, 0, 200), atol=0.01)


def test_any_function_and_any_snapshot_can_be_scored(grid_run):
    swing = mcrl.evaluate(lambda obs: 2 if obs[1] >= 0 else 0, env=CAR)
    assert (swing.mean_return, swing.success_rate) == pytest.approx((-117.4, 1))
    assert mcrl.evaluate(lambda obs: 1.0, [0], env=CONTINUOUS_CAR).mean_return == pytest.approx(
        -99.9
    )
    assert mcrl.evaluate(grid_run.policy(), env=GRID).mean_return == 5
    assert [mcrl.evaluate(grid_run, snapshot=n).mean_return for n in (0, 10)] == [-50, 5]
    with pytest.raises(ValueError, match="7, which is not an action"):
        mcrl.evaluate(lambda obs: 7, env=CAR)
    with pytest.raises(TypeError, match="name its env"):
        mcrl.evaluate(lambda obs: 0)


WALLED = {"env": GRID, "env_options": {"map": "S#G\n..."}, "episodes": 30}
MOVES_LEFT = {0: 4, 3: 3, 4: 2, 5: 1, 2: 0}  # the wall is state 1


@pytest.mark.parametrize(
    "potential",
    [
        lambda state: -MOVES_LEFT[state],
        lambda state: -MOVES_LEFT.get(state),
        lambda state: -MOVES_LEFT.get(state, np.inf),
        lambda state: np.log(state in MOVES_LEFT, dtype=float) - MOVES_LEFT.get(state, 0),
    ],
    ids=["missing", "none", "infinite", "warning"],
)
@pytest.mark.filterwarnings("error")
def test_a_potential_need_not_know_the_states_that_no_episode_meets(potential, tmp_path):
    run = mcrl.train("q-learning", shaping=potential, **WALLED)
    whole = mcrl.train("q-learning", shaping=lambda state: -MOVES_LEFT.get(state, 9), **WALLED)
    np.testing.assert_array_equal(run.snapshots["q"], whole.snapshots["q"])
    kept = mcrl.load(run.save(tmp_path)).history.aid_at[-1, 0] / run.recipe.shaping_scale
    np.testing.assert_array_equal(kept, [-4, np.nan, 0, -3, -2, -1])


def test_a_potential_that_fails_on_a_state_that_is_met_stops_the_training():
    with pytest.raises(KeyError, match="3"):
        mcrl.train("q-learning", shaping=lambda state: {0: -1}[state], **WALLED)


def test_an_agent_that_does_not_know_the_walls_is_saved_and_drawn(tmp_path):
    class Listed(ExpectedSarsa):
        def setup(self):
            self.q = {state: np.zeros(4) for state in MOVES_LEFT}

    maps = mcrl.load(mcrl.train(Listed, seeds=2, **WALLED).save(tmp_path)).maps
    for each in maps:
        assert np.isnan(each).tolist() == [[state == 1 for state in range(6)]] * 2
    assert maps.actions[:, 0].tolist() == [1, 1]  # down, round the wall
    assert plots.policy_map(mcrl.load(tmp_path)).axes[0].texts
