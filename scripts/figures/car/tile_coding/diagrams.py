"""Diagrams of how tiles and traces spread one update, worked with the agent's own parts."""

from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from figures.car.task.diagrams import optimal_trip, phase_plane
from figures.car.tile_coding.jobs import TRACES
from figures.engine.drawings import Output, drawing
from mcrl import plots
from mcrl.agents.tile_coding import tile_update, trace_update
from mcrl.parts.tiles import Tiles
from mcrl.parts.transition import Array
from mcrl.plots.car_maps import EXTENT, RIGHT
from mcrl.plots.colours import BLUE, GREEN, INK, MUTED, ORANGE, PAPER
from mcrl.worlds.optimal import HIGH, LOW

SETTINGS, SPACE = TRACES.plan.recipe.settings, TRACES.plan.task.example.observation_space
TILES = Tiles(SPACE, SETTINGS["tilings"], SETTINGS["tiles"])
SHARES = LinearSegmentedColormap.from_list("shares", [to_rgba(RIGHT, 0), to_rgba(RIGHT, 1)])
STATE = np.array([-0.27, 0.012])
SIZE = (3.4, 3.1)


def overlap() -> Figure:
    """Three grids of three tiles a side: few enough to tell apart."""
    state, shifts = np.array([1.72, 1.45]), np.array([[0, 0], [1, 2], [2, 1]]) / 3
    with plots.drawing(size=SIZE) as ax:
        for index, (shift, colour) in enumerate(zip(shifts, (BLUE, ORANGE, GREEN), strict=True)):
            lines = np.arange(4)[:, None] - shift
            ax.vlines(lines[:, 0], 0, 3, color=colour, lw=0.7, alpha=0.45)
            ax.hlines(lines[:, 1], 0, 3, color=colour, lw=0.7, alpha=0.45)
            corner: Any = np.floor(state + shift) - shift
            ax.add_patch(Rectangle(corner, 1, 1, color=colour, alpha=0.2, lw=0))
            ax.add_patch(Rectangle(corner, 1, 1, fill=False, color=colour, lw=2, zorder=3))
            x, y = corner + ((0.05, 0.8), (0.45, 0.8), (0.45, 0.06))[index]
            ax.text(x, y, f"tile {index + 1}", color=colour, size="small", weight="bold")
        ax.plot(*state, "o", color=INK, mec=PAPER, ms=7, zorder=4)
        ax.set(xlim=(0, 3), ylim=(0, 3), xticks=[], yticks=[], title="One state, three tilings")
        ax.set(xlabel="Position", ylabel="Velocity")
        ax.spines[:].set_visible(True)
    return plots.figure_of(ax)


def footprint(weights: Array, title: str, path: Array) -> Figure:
    """How much each state's value has moved, as a share of the largest move."""
    side = SETTINGS["tilings"] * SETTINGS["tiles"]
    centres = LOW + (np.indices((side, side)).T + 0.5) / side * (HIGH - LOW)
    moved = weights[TILES.active(centres)].sum(axis=-1)
    with plots.drawing(size=SIZE) as ax:
        image = ax.imshow(moved / moved.max(), SHARES, origin="lower", extent=EXTENT)
        image.set_interpolation("none")
        ax.plot(*path.T, color=MUTED, lw=1)
        ax.plot(*path[-1], "o", color=INK, mec=PAPER, ms=5)
        ax.set_aspect("auto")
        phase_plane(ax, title)
        bar = ax.figure.colorbar(image, location="bottom", aspect=28, shrink=0.85, pad=0.03)
        bar.set_ticks([0, 1], labels=["value unchanged", "moved most"])
        bar.ax.tick_params(length=0, labelcolor=MUTED, labelsize=9)
        for label, side_of_bar in zip(bar.ax.get_xticklabels(), ("left", "right"), strict=True):
            label.set(horizontalalignment=side_of_bar)
    return plots.figure_of(ax)


def after_one_error(path: Array, lam: float) -> Array:
    """The weights after a TD error of 1 at the end of this path, as if one action drove it all."""
    traces = np.zeros(TILES.size)
    for state in path:
        traces *= lam
        traces[TILES.active(state)] = 1
    return trace_update(np.zeros(TILES.size), traces, np.array(1.0), 1.0)


@drawing()
def tiles_diagrams(out: Output) -> None:
    out.figure("tiles-overlap", overlap())
    weights, active = np.zeros(TILES.size), TILES.active(STATE)
    weights[active] = tile_update(weights[active], np.array(1.0), alpha=1.0)
    out.figure("tiles-footprint", footprint(weights, "One update, eight tilings", STATE[None]))
    path = optimal_trip().path[:-1]
    for name, lam in (("tiles-no-trace", 0), ("tiles-trace", SETTINGS["lam"])):
        out.figure(name, footprint(after_one_error(path, lam), f"λ = {lam}", path))
