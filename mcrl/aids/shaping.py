"""Potential-based shaping: pay for progress, and take the payment back when it is lost."""

from collections.abc import Callable
from typing import Any

from gymnasium.vector import VectorEnv

from mcrl.aids.base import Aid
from mcrl.parts.spaces import where_defined
from mcrl.parts.transition import Array
from mcrl.worlds.stacked import Info


def shaping_reward(before: Array, after: Array, terminated: Array, gamma: float) -> Array:
    """The rise in potential over one step."""
    # Nothing follows termination, so the potential there is 0. At a time limit it is kept.
    return gamma * after * (terminated == 0) - before


class Shaping(Aid):
    """Shapes by a function from observations to their potentials, times `scale`."""

    _map: Array | None = None

    def __init__(
        self, env: VectorEnv, measure: Callable[[Array], Array], scale: float, gamma: float
    ) -> None:
        super().__init__(env)
        self.measure, self.scale, self.gamma = measure, scale, gamma

    def potential(self, obs: Array) -> Array:
        return self.scale * self.measure(obs)

    def preview(self, states: Array) -> Array:
        if self._map is None:  # once: a potential does not change, and a reader's may be slow
            # Any error will do, since training raises it again on a state that matters.
            self._map = where_defined(self.potential, states[0], errors=(Exception,))
        return self._map[None].repeat(len(states), axis=0)

    def reset(self, **arguments: Any) -> tuple[Array, Info]:
        obs, info = self.env.reset(**arguments)
        self.current = self.potential(obs)
        return obs, info

    def extra_reward(self, obs: Array, terminated: Array, info: Info) -> Array:
        before, after = self.current, self.potential(info["final_obs"])
        nothing_was_reset = obs is info["final_obs"]
        self.current = after if nothing_was_reset else self.potential(obs)
        return shaping_reward(before, after, terminated, self.gamma)
