"""The range that a setting may take, and what it needs to have an effect, as part of its type."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any


@dataclass(frozen=True)
class Bounds:
    low: float
    high: float
    low_allowed: bool = True

    def __contains__(self, value: float) -> bool:
        return self.low < value <= self.high or (self.low_allowed and value == self.low)

    def __str__(self) -> str:
        if self.low_allowed:
            return f"from {self.low:,} to {self.high:,}"
        return f"above {self.low:,} and at most {self.high:,}"


@dataclass(frozen=True)
class Needs:
    """`met` is given the settings, and whether the task's states and actions are continuous."""

    what: str
    met: Callable[[Any], object]


CONTINUOUS = Needs("continuous observations", lambda s: s.continuous_states)
DISCRETE = Needs("discrete observations", lambda s: not s.continuous_states)
CONTINUOUS_ACTIONS = Needs("continuous actions", lambda s: s.continuous_actions)

Fraction = Annotated[float, Bounds(0, 1)]
Rate = Annotated[float, Bounds(0, 1, low_allowed=False)]
Positive = Annotated[float, Bounds(0, 1_000_000, low_allowed=False)]
Weight = Annotated[float, Bounds(0, 1_000_000)]
Size = Annotated[int, Bounds(1, 4096)]
Several = Annotated[int, Bounds(2, 4096)]
Steps = Annotated[int, Bounds(1, 10_000_000)]
Count = Annotated[int, Bounds(0, 10_000_000)]
Corner = Sequence[float] | None
"""A number for each axis of the observations, or one for all of them."""
