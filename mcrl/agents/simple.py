"""`SimpleAgent`: a method written for one seed, with plain numbers, and how it joins the stack."""

import json
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from copy import deepcopy
from functools import cache, partial
from inspect import isroutine
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from mcrl.agents.base import Agent, Settings, State, settings_class
from mcrl.parts.spaces import where_defined
from mcrl.parts.streams import generator
from mcrl.parts.transition import Array, Transition
from mcrl.worlds.adapter import legal

PROVIDED = ("observation_space", "action_space", "settings", "rng", "report")
CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}


class SimpleAgent(ABC):
    """One seed, one episode, plain numbers. `train` keeps a copy for each seed.

    An observation is an `int`, a tuple of them, or a flat array. What you keep on `self` is saved
    with the run: numbers, text, NumPy arrays, and lists, tuples, sets and dictionaries of those.
    """

    observation_space: Any
    action_space: Any
    settings: Settings
    """Annotate it with a frozen dataclass derived from `Settings`, to have settings of your own."""
    rng: np.random.Generator
    """This seed's random numbers. Draw from it, and a seed's result can be repeated."""
    report: Callable[..., None]
    """Adds to `Run.diagnostics`, as in `self.report(td_error=abs(error))`."""

    def setup(self) -> None:  # noqa: B027
        """Build a table or whatever else is learned."""

    @abstractmethod
    def act(self, obs: Any, greedy: bool = False) -> Any:
        """An action. With `greedy`, the best that is known."""

    @abstractmethod
    def observe(self, step: Transition) -> None:
        """Learn from the step that followed the last `act`. Its fields are plain values."""

    def value(self, obs: Any) -> float | None:
        """The estimated value of a state, for the value map."""
        return None


def frozen(kept: Any, name: str) -> Any:
    """`kept` as JSON, with each container's kind."""
    if isinstance(kept, np.ndarray) and kept.dtype.kind in "biuf":
        return {"array": [kept.dtype.str, kept.shape, kept.ravel().tolist()]}
    if isinstance(kept, dict):
        return {"dict": [[frozen(key, name), frozen(each, name)] for key, each in kept.items()]}
    if isinstance(kept, bytes):
        return {"bytes": kept.hex()}
    for kind, container in CONTAINERS.items():
        if isinstance(kept, container):
            return {kind: [frozen(each, name) for each in kept]}
    if isinstance(kept, bool | int | float | str | np.generic | None):
        return kept.item() if isinstance(kept, np.generic) else kept
    raise TypeError(
        f"self.{name} holds {type(kept)}, which cannot be saved; "
        "keep numbers, arrays, lists and dictionaries, or subclass mcrl.Agent."
    )


def thawed(stored: Any, like: Any = None) -> Any:
    """The other way. `like` is what `setup` made, so that a `defaultdict` stays one."""
    if not isinstance(stored, dict):
        return stored
    ((kind, content),) = stored.items()
    if kind == "array":
        return np.array(content[2], content[0]).reshape(content[1])
    if kind == "bytes":
        return bytes.fromhex(content)
    if kind == "dict":
        table = like if isinstance(like, dict) else {}
        make = getattr(table, "default_factory", None) or type(None)
        pairs = [(thawed(key), each) for key, each in content]
        pairs = [(key, thawed(each, table.get(key, make()))) for key, each in pairs]
        table.clear()
        table.update(dict(pairs))
        return table
    likes = like if isinstance(like, list | tuple) and len(like) == len(content) else None
    return CONTAINERS[kind](map(thawed, content, likes or [None] * len(content)))


class Stack(Agent):
    """A copy of a `SimpleAgent` for each seed."""

    simple: type[SimpleAgent]

    def setup(self) -> None:
        self.copies = [self.simple() for _ in self.seeds]
        for row, (seed, copy) in enumerate(zip(self.seeds, self.copies, strict=True)):
            copy.observation_space = deepcopy(self.observation_space)
            copy.action_space = deepcopy(self.action_space)
            copy.action_space.seed(int(generator(seed, "samples").integers(2**32)))
            copy.settings, copy.rng = self.settings, generator(seed, "simple")
            copy.report = partial(self.report, row)
            copy.setup()

    def plain(self, obs: Array) -> Any:
        if isinstance(self.observation_space, Box):
            return obs.copy()
        return tuple(obs.tolist()) if obs.ndim else obs.item()

    def act(self, obs: Array, greedy: bool = False) -> Array:
        actions = [
            [copy.act(self.plain(each), greedy) for each in row]
            for copy, row in zip(self.copies, obs, strict=True)
        ]
        space = self.action_space
        chosen, shape = np.array(actions), (*obs.shape[:2], *(space.shape or ()))
        if chosen.size != math.prod(shape):
            raise TypeError(f"act must return one action of {space}, not {actions[0][0]!r}.")
        return legal(chosen.reshape(shape), space)

    def observe(self, step: Transition) -> None:
        for copy, *fields, progress in zip(self.copies, *step, strict=True):
            obs, action, reward, next_obs, *flags = (field[0] for field in fields)
            action = action if action.ndim else action.item()
            plain = self.plain(obs), action, float(reward), self.plain(next_obs)
            copy.observe(Transition(*plain, *map(bool, flags), float(progress)))  # type: ignore[arg-type, call-arg]

    def values(self, obs: Array) -> Array | None:
        if self.simple.value is SimpleAgent.value:
            return None

        def values_to(copy: SimpleAgent, states: Array) -> Array:
            return np.array([copy.value(self.plain(each)) for each in states], float)

        rows = zip(self.copies, obs, strict=True)
        return np.array([where_defined(partial(values_to, copy), row) for copy, row in rows])

    def state_dict(self) -> State:
        """Each seed's attributes as JSON text, padded with zeros, and a NaN if any holds one."""
        texts = [
            json.dumps(
                {
                    name: frozen(kept, name)
                    for name, kept in vars(copy).items()
                    if name not in PROVIDED and not isroutine(kept)
                }
            ).encode()
            for copy in self.copies
        ]
        healthy = [np.nan if b"NaN" in text else 1.0 for text in texts]
        return {"json": np.array(texts)[:, None].view(np.uint8), "healthy": np.array(healthy)}

    def load_state_dict(self, state: State) -> None:
        for copy, text in zip(self.copies, state["json"], strict=True):
            for name, stored in json.loads(text.tobytes().rstrip(b"\0")).items():
                vars(copy)[name] = thawed(stored, vars(copy).get(name))


@cache
def stacked(simple: type[SimpleAgent]) -> type[Agent]:
    """The `Agent` class that trains copies of `simple`."""
    members = {"simple": simple, "__annotations__": {"settings": settings_class(simple)}}
    return type(simple.__name__, (Stack,), members | {"__module__": simple.__module__})
