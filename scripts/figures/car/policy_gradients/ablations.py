"""The experiments of the chapter on policy gradients: a late aid, and PPO without its clip."""

from dataclasses import dataclass

from gymnasium.vector import VectorEnv, VectorWrapper

from mcrl.agents.ppo import PPO, PPOSettings
from mcrl.parts.bounds import Positive
from mcrl.parts.transition import Array
from mcrl.worlds.stacked import Step


class LateAid(VectorWrapper):
    """Pays only the true reward until each car has taken `wait` steps."""

    def __init__(self, env: VectorEnv, wait: int) -> None:
        super().__init__(env)
        self.wait = wait

    def step(self, actions: Array) -> Step:
        obs, aided, terminated, truncated, info = self.env.step(actions)
        self.wait -= 1
        return obs, aided if self.wait < 0 else info["true_reward"], terminated, truncated, info


@dataclass(frozen=True)
class UnclippedSettings(PPOSettings):
    clip: Positive = 1_000_000.0  # far beyond the range that PPO itself admits


class Unclipped(PPO):
    settings: UnclippedSettings
