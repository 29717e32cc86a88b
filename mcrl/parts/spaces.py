"""Between an environment's own units and the cells and outputs that agents use."""

import math
from collections.abc import Callable

import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Space

from mcrl.parts.bounds import Corner
from mcrl.parts.transition import Array

MOST_CELLS = 1_000_000
UNDEFINED = (LookupError, ArithmeticError, ValueError)


def choices(space: Space) -> int:
    """How many elements a `Discrete` space has."""
    assert isinstance(space, Discrete)
    return int(space.n)


def counts(space: Space) -> list[int]:
    """How many values each part of a discrete state has."""
    return space.nvec.ravel().tolist() if isinstance(space, MultiDiscrete) else [choices(space)]


def is_bounded(space: Space) -> bool:
    return not isinstance(space, Box) or space.is_bounded()


def limits(space: Space) -> tuple[Array, Array]:
    """The lowest and highest corners of a `Box`."""
    assert isinstance(space, Box)
    if not space.is_bounded():
        axes = np.flatnonzero(~(space.bounded_below & space.bounded_above)).tolist()
        raise ValueError(
            f"The observations have no useful bounds on axes {axes}, so no grid covers them; "
            "pass low and high, the range to cover, or use a network."
        )
    low, high = space.low.astype(np.float64), space.high.astype(np.float64)
    return low, np.where(high > low, high, low + 1)


def covered(space: Space, low: Corner, high: Corner) -> Space:
    """The part of a `Box` that lies between the corners that a reader gave, if any."""
    if not isinstance(space, Box) or (low is None and high is None):
        return space
    ends = [
        np.array(a if b is None else b, float) for a, b in ((space.low, low), (space.high, high))
    ]
    if any(len(end) not in (1, len(space.low)) for end in ends) or (ends[0] >= ends[1]).any():
        raise ValueError(f"low must be below high, with 1 or {len(space.low)} numbers in each.")
    return Box(ends[0] + np.zeros(space.shape), ends[1] + np.zeros(space.shape), dtype=np.float64)


def remembering(locate: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """Training asks three times running about each state: on arriving, to act, and to update."""
    last_key, last = None, np.empty(0)

    def remembered(obs: Array) -> Array:
        nonlocal last_key, last
        if (key := (obs.shape, obs.tobytes())) != last_key:
            last_key, last = key, locate(obs)
        return last

    return remembered


def where_defined(
    ask: Callable[[Array], Array],
    states: Array,
    blank: Array | float = np.nan,
    errors: tuple[type[Exception], ...] = UNDEFINED,
) -> Array:
    """`ask(states)`, with `blank` for each state on which it raises one of these errors.

    A map has states that no episode meets, such as walls, and a reader's code need not know them.
    """
    try:
        with np.errstate(all="ignore"):
            return ask(states)
    except errors:
        if len(states) == 1:
            return np.array([blank])
    return np.concatenate([where_defined(ask, one, blank, errors) for one in states[:, None]])


class Grid:
    """Numbers the cells of an even grid over a `Box`. A discrete space is its own grid."""

    def __init__(self, space: Space, bins: int) -> None:
        self.discrete = isinstance(space, Discrete)
        if isinstance(space, Box):
            self.low, high = limits(space)
            sides = [bins] * len(high)
        else:
            sides = counts(space)
            self.low, high = np.zeros(len(sides)), np.array(sides)
        self.size = math.prod(sides)
        if self.size > MOST_CELLS:
            remedy = "lower bins" if isinstance(space, Box) else "simplify the states"
            raise ValueError(
                f"A table holds at most {MOST_CELLS:,} cells, and this needs {self.size:,}; "
                f"{remedy}, or use a network."
            )
        self.bins_per_unit, self.last_bin = sides / (high - self.low), np.array(sides) - 1.0
        self.strides = np.cumprod([1.0, *sides[:0:-1]])[::-1].copy()

    def cell(self, obs: Array) -> Array:
        """The number of the cell that holds each observation."""
        if self.discrete:
            return obs
        bins = np.floor((obs - self.low) * self.bins_per_unit)
        # The upper edge belongs to the last bin, not to one beyond it.
        bins = np.fmin(np.fmax(bins, 0), self.last_bin)
        return (bins @ self.strides).astype(np.intp)


class UnitBox:
    """Maps a bounded `Box` of actions to [−1, 1] and back."""

    def __init__(self, space: Space) -> None:
        assert isinstance(space, Box)
        low, high = limits(space)
        self.size, self.low, self.high = len(low), space.low, space.high
        self.middle = ((high + low) / 2).astype(np.float32)
        self.radius = ((high - low) / 2).astype(np.float32)

    def to_unit(self, value: Array) -> Array:
        return ((value - self.middle) / self.radius).astype(np.float32, copy=False)

    def from_unit(self, unit: Array) -> Array:
        # Unlike clip, fmin and fmax drop NaN: a diverged seed still hands over a legal action.
        return np.fmin(np.fmax(self.middle + self.radius * unit, self.low), self.high)
