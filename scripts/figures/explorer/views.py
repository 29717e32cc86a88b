"""The panels that an explorer can show. Each names arrays of the recording."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap

from figures.explorer.axes import Axis
from figures.explorer.recording import Recording
from mcrl.evaluation import STARTS
from mcrl.parts.transition import Array
from mcrl.plots.car_maps import PUSHES
from mcrl.worlds.car import CARS, Car

PALETTE_COLOURS = 25


def palette(colours: Colormap | str) -> Array:
    return colormaps.get_cmap(colours)(np.linspace(0, 1, PALETTE_COLOURS), bytes=True)


def return_range(car: Car) -> tuple[int, int]:
    return (-110, 145) if car.continuous else (-210, -75)


def pooled(recordings: Sequence[Recording], names: Sequence[str]) -> Array:
    found = [each[name].ravel() for each in recordings for name in names if name in each]
    return np.concatenate([[], *found])


@dataclass(frozen=True)
class View:
    title: str
    """A word or two: on a phone it has half the width."""
    _: KW_ONLY
    hint: str = ""
    absent: str = "This run has none."
    """Shown for a run that lacks the first of `arrays`."""

    @property
    def arrays(self) -> list[str]:
        raise NotImplementedError

    def described(self, recordings: Sequence[Recording]) -> dict[str, Any]:
        """For the widget, on scales that suit all these runs, which are on one car."""
        words = {"title": self.title, "hint": self.hint, "absent": self.absent}
        return words | {"kind": type(self).__name__, "needs": self.arrays[0]}


@dataclass(frozen=True)
class Map(View):
    """An array of `(seeds, snapshots + 1, 1600)` over the plane. NaN is left blank."""

    array: str
    limits: tuple[float, float] | None = None
    """By default, those of all the runs on the same car."""
    colours: Colormap | str = "viridis"
    ends: tuple[str, str] | None = None
    """Words for the ends of the legend, in place of numbers."""
    plus: str = ""
    """An array to add, in the runs that have it."""
    above: str = ""
    """If given, cells well above the limits are red, and the legend calls them this."""
    log: bool = False
    arrows: bool = False

    @property
    def arrays(self) -> list[str]:
        return [self.array, self.plus]

    def described(self, recordings: Sequence[Recording]) -> dict[str, Any]:
        axis = Axis(limits=self.limits, scale="log" if self.log else "linear")
        fitted = axis.fitted(pooled([] if self.limits else recordings, [self.array]))
        own = {name: getattr(self, name) for name in ("ends", "plus", "above", "arrows")}
        return (
            super().described(recordings) | own | {"up": fitted, "colours": palette(self.colours)}
        )


@dataclass(frozen=True)
class Chart(View):
    """Arrays of `(seeds, points)` over training. The first is drawn for every seed."""

    lines: Mapping[str, str]
    """Each array's label."""
    up: Axis = field(default_factory=Axis)
    level: tuple[float, str] | None = None
    """A dotted line across, and its label."""
    returns: bool = False
    """Use the car's own range of returns, and mark its optimum."""

    @property
    def arrays(self) -> list[str]:
        return list(self.lines)

    def described(self, recordings: Sequence[Recording]) -> dict[str, Any]:
        up, level, summary = self.up, self.level, recordings[0].summary
        if self.returns:
            car, optimum = CARS[summary.recipe.env], summary.score.optimum
            assert optimum is not None
            up = Axis(limits=return_range(car))
            level = optimum.mean(), "best known" if car.continuous else "optimum"
        own = {"lines": self.lines, "up": up.fitted(pooled(recordings, self.arrays))}
        return super().described(recordings) | own | {"level": level}


@dataclass(frozen=True)
class Slice(View):
    """Curves at whichever of the explorer's `states` the reader picks on a map."""

    lines: Mapping[str, str]
    """Labels of arrays of `(seeds, snapshots + 1, states, points)`, evenly spaced `across`."""
    across: Axis
    """It needs limits."""
    mark: tuple[str, str] | None = None
    """An array of `(seeds, snapshots + 1, states)` of places on the first line, and its label."""
    least_span: float = 1.0
    """The other axis follows the curves, but spans at least this, so that flat looks flat."""

    @property
    def arrays(self) -> list[str]:
        return [*self.lines, *(self.mark or ())[:1]]

    def described(self, recordings: Sequence[Recording]) -> dict[str, Any]:
        own = {"lines": self.lines, "mark": self.mark, "leastSpan": self.least_span}
        return super().described(recordings) | own | {"across": self.across.fitted(np.zeros(0))}


@dataclass(frozen=True)
class Points(View):
    """Up to three groups of dots, each bolder than the last. NaN is left out."""

    groups: Mapping[str, tuple[str, str]]
    """By label, the arrays of `(seeds, snapshots + 1, dots)` for across and for up."""
    across: Axis
    up: Axis

    @property
    def arrays(self) -> list[str]:
        return [name for pair in self.groups.values() for name in pair]

    def described(self, recordings: Sequence[Recording]) -> dict[str, Any]:
        across = self.across.fitted(pooled(recordings, self.arrays[::2]))
        up = self.up.fitted(pooled(recordings, self.arrays[1::2]))
        return super().described(recordings) | {"groups": self.groups, "across": across, "up": up}


SCORE = Chart("Score", {"score": "this seed"}, returns=True, hint=f"mean of {len(STARTS)} starts")
RETURN = Chart("Training return", {"return": "this seed"}, returns=True, hint="exploring")
VALUE = Map("Value", "value_map", (-120, 0), absent="This method learns no values.")
POLICY = Map("Policy", "policy_map", (-1, 1), PUSHES, ("‹ left", "right ›"), arrows=True)
VISITS = Map("Visits", "visit_map", (0, 10), "plasma", ("1", "1,000+"), hint="so far")
POTENTIAL = Map("Potential", "potential_map", colours="cividis", absent="This run has no shaping.")
BONUS = Map("Bonus", "bonus_map", colours="cividis", absent="This run has no bonus.")
