"""Maps of a gridworld. Arrays hold one entry for each state; a `path` is a list of states."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from mcrl.parts.transition import Array
from mcrl.plots.colours import BLUE, INK, MUTED, ORANGE, PAPER, PURPLE, RED, SURFACE
from mcrl.plots.style import PANEL, Size, drawing, figure_of, number
from mcrl.worlds.gridworld import GOAL_REWARD, GridWorld

ARROWS = "^v<>"
NAMES = {"S": "start", "G": "goal", "P": "pit"}
SMALLEST_TYPE = 5
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.475


def grid_size(world: GridWorld) -> Size:
    """Inches for a map: a panel, or more where the cells would be too small to print in."""
    rows, columns = world.shape
    cell = min(max(PANEL[0] / max(rows, columns), 0.42), 10 / max(rows, columns))
    return max(columns * cell, PANEL[0]), rows * cell + 0.3


def grid_map(
    world: GridWorld,
    values: Array | None = None,
    actions: Array | None = None,
    ax: Axes | None = None,
    *,
    title: str = "",
    path: Sequence[int] | Array | None = None,
) -> Figure:
    """The world, with values printed and coloured from red at −10 to blue at 10, and arrows.

    `actions` holds each state's action, or is a `(states, 4)` mask to show ties or no arrow.
    """
    shown = np.zeros(len(world.cells)) if values is None else np.nan_to_num(values)
    shown = np.where(world.terminal, world.entry_reward, shown)
    texts = None if values is None else list(map(_printed, values))
    with drawing(ax, grid_size(world)) as ax:
        fills = [RED if value < 0 else BLUE for value in shown]
        _draw(ax, world, fills, np.abs(shown) / GOAL_REWARD, texts, actions, path)
        ax.set_title(title, size=10)
    return figure_of(ax)


def _printed(value: float) -> str:
    return "" if np.isnan(value) else number(value, ".1f" if abs(value) < 100 else ".2g")


def grid_visits(
    world: GridWorld, visits: Array, ax: Axes | None = None, *, title: str = ""
) -> Figure:
    """The share of training steps that were taken from each cell."""
    shares = visits / max(visits.sum(), 1)
    texts = ["0" if s == 0 else "<1%" if s < 0.01 else f"{s:.0%}" for s in shares]
    strengths = np.where(world.terminal, 1, np.sqrt(shares / 0.3))
    fills = [{"G": BLUE, "P": RED}.get(cell, PURPLE) for cell in world.cells]
    with drawing(ax, grid_size(world)) as ax:
        _draw(ax, world, fills, strengths, texts, None, None)
        ax.set_title(title, size=10)
    return figure_of(ax)


def _draw(
    ax: Axes,
    world: GridWorld,
    fills: Sequence[str],
    strengths: Array,
    texts: Sequence[str] | None,
    actions: Array | None,
    path: Sequence[int] | Array | None,
) -> None:
    rows, columns = world.shape
    centres = np.indices(world.shape).reshape(2, -1).T[:, ::-1]
    wall = world.cells == "#"
    floor = ~wall & ~world.terminal
    strengths = np.where(wall, 0, strengths.clip(0, 1).round(2))
    # Colour is a veil over grey, so that zero is quiet on light and dark pages alike.
    squares, tinted = centres[:, None] + CORNERS, strengths.nonzero()[0]
    ax.add_collection(PolyCollection(list(squares), fc=np.where(wall, MUTED, SURFACE), lw=0))
    veils = [to_rgba(fills[state], strengths[state]) for state in tinted.tolist()]
    ax.add_collection(PolyCollection(list(squares[tinted]), fc=veils, lw=0))
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    cell = min(ax.bbox.width / columns, ax.bbox.height / rows) * 72 / ax.figure.dpi * 1.15
    ax.set_aspect("equal")
    ax.set_axis_off()

    inks, type_size = np.where(strengths > 0.7, PAPER, INK), min(13, cell * 0.29)
    for state in (~wall).nonzero()[0]:
        (x, y), symbol = centres[state], world.cells[state]
        look = {"color": inks[state], "ha": "center", "va": "center_baseline"}
        if world.terminal[state]:
            name = NAMES[symbol] if type_size > 7 else symbol
            ax.text(x, y, name, look, size=max(type_size, SMALLEST_TYPE), weight="bold")
        elif texts and type_size >= SMALLEST_TYPE:
            ax.text(x, y, texts[state], look, size=type_size)
        if symbol == "S":
            mark = "start" if type_size > 11 else "S"
            look |= {"ha": "left", "va": "top"}
            ax.text(x - 0.43, y - 0.43, mark, look, size=max(type_size * 0.62, SMALLEST_TYPE))
    if actions is not None:
        chosen = actions if actions.ndim == 2 else actions[:, None] == np.arange(len(ARROWS))
        reach = 0.33 if (texts and type_size >= SMALLEST_TYPE) or actions.ndim == 2 else 0
        for action, offset in enumerate(np.array([(0, -1), (0, 1), (-1, 0), (1, 0)]) * reach):
            for ink in (INK, PAPER):
                tips = centres[floor & chosen[:, action] & (inks == ink)] + offset
                size = cell * (0.13 if reach else 0.3)
                ax.plot(*tips.T, ARROWS[action], color=ink, ms=size, mew=0)
    if path is not None:
        beside = centres[np.asarray(path)] + (np.array([-0.3, 0.3]) if texts else 0)
        ax.plot(*beside.T, color=PAPER, lw=4.5, zorder=1.5)
        ax.plot(*beside.T, color=ORANGE, lw=2.5, zorder=1.5)
