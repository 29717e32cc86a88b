"""What the methods with networks share: saving those, and compiling the update."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from mcrl.agents.base import Agent, State
from mcrl.parts.features import Features
from mcrl.parts.networks import Network, tensor
from mcrl.parts.transition import Array

Numbers = dict[str, Tensor]
"""What an update has to report."""


def detached(**numbers: Tensor) -> Numbers:
    return {name: number.detach() for name, number in numbers.items()}


class NeuralAgent(Agent):
    features: Features
    update: Callable[..., Numbers]
    """One step of learning, from tensors alone, so that `torch.compile` can take it whole."""

    @abstractmethod
    def networks(self) -> dict[str, Network]:
        """The networks that a run keeps, by name."""

    @abstractmethod
    def samples_at_once(self, episode_length: int) -> int:
        """The most steps that go through a network together."""

    def working_memory(self, episode_length: int) -> float:
        networks = self.networks().values()
        units = sum(sum(weight.shape[1:]) for each in networks for weight, _ in each.layers)
        weights = sum(weight.numel() for each in networks for weight in each.parameters())
        return self.samples_at_once(episode_length) * (200 + 8 * units) + 40 * weights

    def inputs(self, obs: Array) -> Tensor:
        return tensor(self.features(obs))

    def state_dict(self) -> State:
        return {name: each.array() for name, each in self.networks().items()} | self.features.seen

    def load_state_dict(self, state: State) -> None:
        super().load_state_dict(state)
        for name, network in self.networks().items():
            network.load(state[name])

    def compile(self) -> None:
        if torch.__version__ < "2.11":
            raise ValueError(
                f"Compiling needs PyTorch 2.11 or later, and this is {torch.__version__}; "
                "upgrade it, or train without compile."
            )
        from torch._inductor import cpp_builder, exc

        try:
            cpp_builder.get_cpp_compiler()
        except (exc.InvalidCxxCompiler, RuntimeError):
            raise ValueError(
                "Compiling needs a C++ compiler, and none was found; "
                "install g++ or clang, or train without compile."
            ) from None
        # Gradients join the graph, and each run's sizes get a graph of their own.
        torch._dynamo.config.trace_autograd_ops = True
        torch._dynamo.config.recompile_limit = 256
        # Built apart, the C++ that calls the kernels is optimized less, so large graphs wait less.
        options: Any = {"cpp_wrapper": True, "cpp_wrapper_build_separate": True}
        self.update = torch.compile(self.update, dynamic=self.in_rounds, options=options)
