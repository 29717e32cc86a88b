"""The figures, numbers and claims of the chapter on the cross-entropy method."""

from dataclasses import replace

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.patches import Ellipse

from figures.car.cem.measures import POSITIONS, steps_to_flag, sweep_starts
from figures.cell_numbers import numbers_of
from figures.cells import cell, variant
from figures.engine.drawings import Output, drawing
from mcrl import plots
from mcrl.agents.cem import refit
from mcrl.evaluation import Policy, play
from mcrl.parts.transition import Array
from mcrl.plots.colours import INK, MUTED, PAPER, SLATE
from mcrl.plots.style import compact, number
from mcrl.training.recipes import build_agent
from mcrl.worlds import CAR, CONTINUOUS_CAR
from mcrl.worlds.car import CARS, START_POSITIONS, TOP_SPEED

PAGE = "car/cem.md"
COLOUR = plots.METHOD_COLOURS["cem"]
DISCRETE, CONTINUOUS = cell("cem"), cell("cem", env=CONTINUOUS_CAR)
SWEPT = replace(variant(CONTINUOUS, "swept"), measure=sweep_starts)
# The same number of generations, on a sixteenth of the episodes.
TWO_STARTS = replace(
    variant(CONTINUOUS, "two-starts", starts=2, episodes=1600), measure=sweep_starts
)
RIVALS = {
    "discrete": [cell("dqn"), cell("sarsa-lambda"), cell("ppo", "energy"), DISCRETE],
    "continuous": [cell("sac", "energy"), cell("ppo", "energy", CONTINUOUS_CAR), CONTINUOUS],
}
VALLEY = -np.pi / 6
REACH = 3.0


def toy_scores(weights: Array) -> Array:
    """The mean return of "push right if the velocity is above a line", for each line."""
    slope, offset = weights.T[..., None]

    def throttle(obs: Array) -> Array:
        line = TOP_SPEED * (slope * (obs[..., 0] - VALLEY) + offset / 5)
        return np.where(obs[..., 1] > line, 1, -1)

    starts = np.tile(np.linspace(*START_POSITIONS, 5), (len(weights), 1))
    return -steps_to_flag(CARS[CAR], throttle, starts).mean(axis=1)


@drawing()
def cem_search(out: Output) -> None:
    side = np.linspace(-REACH, REACH, 60)
    landscape = toy_scores(np.dstack(np.meshgrid(side, side)).reshape(-1, 2)).reshape(60, 60)
    # Translucent, as images are not recoloured for a dark page.
    shades = LinearSegmentedColormap.from_list("", [to_rgba("#1fae88", a) for a in (0, 0.85)])
    rng, mean, spread = np.random.default_rng(0), np.array([-1.0, 1.0]), np.ones(2)
    for generation in (1, 2, 3):
        candidates = mean + spread * rng.standard_normal((40, 2))
        scores = toy_scores(candidates)
        elites = candidates[np.argsort(-scores, kind="stable")[:6]]
        x, y = mean
        with plots.drawing(size=(2.5, 2.6)) as ax:
            ax.imshow(landscape, shades, origin="lower", extent=(-REACH, REACH, -REACH, REACH))
            ax.add_patch(Ellipse((x, y), *4 * spread, fill=False, color=INK, lw=1, ls="--"))
            ax.plot(*candidates.T, "o", color=MUTED, ms=3, mew=0)
            ax.plot(*elites.T, "D", color=INK, mec=PAPER, ms=5, mew=0.7)
            ax.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), xlabel="Slope", ylabel="Offset")
            ax.set(title=f"Generation {generation}", xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        out.figure(f"cem-search-{generation}", plots.figure_of(ax))
        mean, spread = refit(candidates, scores, len(elites))


def share_arriving(act: Policy, starts: Array) -> float:
    car = CARS[CAR]
    return float(np.mean(steps_to_flag(car, lambda obs: act(obs) - 1, starts) < car.max_steps))


@drawing()
def cem_first_generation(out: Output) -> None:
    """The untrained candidates of every seed, each from one start, against random actions."""
    recipe, agent_class, task = DISCRETE.plan
    car, candidates = CARS[CAR], recipe.settings["candidates"]
    rng = np.random.default_rng(0)
    agent = build_agent(recipe, agent_class, task)
    starts = rng.uniform(*START_POSITIONS, (len(recipe.seeds), agent.n))
    drivers = {"actions": lambda obs: rng.integers(3, size=obs.shape[:2]), "weights": agent.act}
    one_seed = build_agent(replace(recipe, seeds=recipe.seeds[:1]), agent_class, task)
    successes = {}
    for name, act in (drivers | {"weights": one_seed.act}).items():
        played = play(act, task, range(candidates), keep_paths=True)
        assert played.paths is not None
        successes[name] = played.successes.sum()
        with plots.drawing() as ax:
            for path, steps in zip(played.paths[0, ..., 0], played.steps[0], strict=True):
                shown = np.r_[0:steps:6, steps]
                if steps < car.max_steps:
                    ax.plot(shown, path[shown], "-o", color=COLOUR, ms=5, markevery=[-1], zorder=3)
                else:
                    ax.plot(shown, path[shown], color=SLATE, lw=0.7, alpha=0.4)
            ax.axhline(car.flag, color=MUTED, lw=1, ls=(0, (4, 3)))
            ax.text(3, car.flag + 0.04, "flag", color=MUTED, size="small")
            ax.set(title=f"Random {name}", xlabel="Step", ylabel="Position")
            ax.set(xlim=(0, car.max_steps), ylim=(-1.25, 0.7), yticks=[-1, -0.5, 0, 0.5])
        out.figure(f"cem-random-{name}", plots.figure_of(ax))
    shares = {name: share_arriving(act, starts) for name, act in drivers.items()}
    out.numbers("cem-first", shares | {"episodes": starts.size})
    out.claim(PAGE, "random actions never reach the flag", shares["actions"] == 0)
    out.claim(PAGE, "a few of them swing all the way", 0 < successes["weights"] < 10)


@drawing()
def cem_ties(out: Output) -> None:
    """The bare `refit`, with nothing to choose by."""
    settings, rng = DISCRETE.plan.recipe.settings, np.random.default_rng(0)
    mean, spreads = np.zeros(100), [np.ones(100)]
    for _ in range(30):
        candidates = mean + spreads[-1] * rng.standard_normal((settings["candidates"], len(mean)))
        mean, spread = refit(candidates, np.zeros(len(candidates)), settings["elites"])
        spreads.append(spread)
    out.numbers("cem-ties", {"generations": len(spreads) - 1, "spread": np.median(spreads[-1])})


@drawing(*RIVALS["discrete"], *RIVALS["continuous"])
def cem_cost(out: Output) -> None:
    for name, jobs in RIVALS.items():
        with plots.drawing(size=(3.4, 2.4)) as ax:
            for row, summary in enumerate(out[job] for job in jobs):
                colour, numbers = plots.METHOD_COLOURS[summary.recipe.method], numbers_of(summary)
                ax.plot([1e4, numbers["steps"]], [row, row], "-o", color=colour, markevery=[1])
                label = f"{plots.title_of(summary.recipe)} scores {number(numbers['iqm'])}"
                ax.text(1.1e4, row - 0.2, label, color=colour)
            ax.set(xscale="log", xlim=(1e4, 3e7), ylim=(len(jobs) - 0.6, -0.7), yticks=[])
            ax.set(title=f"The {name} car", xlabel="Training steps for one seed")
            ax.minorticks_off()
            ax.xaxis.set_major_formatter(compact)
        out.figure(f"cem-cost-{name}", plots.figure_of(ax))
    ours = [numbers_of(out[job]) for job in (DISCRETE, CONTINUOUS)]
    out.numbers("cem-cost", {"million_steps": ours[0]["steps"] / 1e6})
    out.claim(PAGE, "it needs no aid on either car", all(each["solved"] > 10 for each in ours))
    settings = CONTINUOUS.plan.recipe.settings
    first_generation = settings["candidates"] * settings["starts"]
    early = (out[CONTINUOUS].score.first_success_episode <= first_generation).all()
    out.claim(PAGE, "every seed reaches the flag in its first generation", early)
    dearest = all(
        out[jobs[-1]].steps.min() > 10 * out[job].steps.max()
        for jobs in RIVALS.values()
        for job in jobs[:-1]
    )
    out.claim(PAGE, "CEM buys its score with experience", dearest)


@drawing(SWEPT, TWO_STARTS)
def cem_stalls(out: Output) -> None:
    limit, numbers = CARS[CONTINUOUS_CAR].max_steps, {}
    for name, job in (("many", SWEPT), ("two", TWO_STARTS)):
        sweep = out[job].extras["sweep"]
        with plots.drawing() as ax:
            ax.plot(POSITIONS, sweep.T, color=COLOUR, lw=0.7, alpha=0.4)
            ax.axhline(limit, color=MUTED, lw=1, ls=(0, (4, 3)))
            ax.text(-0.4, limit + 20, "time limit", color=MUTED, size="small", ha="right")
            ax.plot(VALLEY, 0, "^", color=INK, clip_on=False)
            ax.text(VALLEY, 60, "valley floor", color=MUTED, size="small", ha="center")
            ax.set_title(f"{job.plan.recipe.settings['starts']} starts a candidate")
            ax.set(xlabel="Starting position", ylabel="Steps to the flag", ylim=(0, 1100))
            ax.set(xlim=START_POSITIONS, xticks=[-0.6, -0.5, -0.4])
        out.figure(f"cem-stalls-{name}", plots.figure_of(ax))
        stalled = sweep == limit
        numbers[name] = numbers_of(out[job]) | {
            "stalled": stalled.mean(),
            "stalling": stalled.any(axis=1).sum(),
        }
    many, two = numbers["many"], numbers["two"]
    out.numbers("cem-stalls", numbers | {"cost": two["steps"] / many["steps"]})
    slowest = POSITIONS[out[SWEPT].extras["sweep"].mean(axis=0).argmax()]
    out.claim(PAGE, "The valley floor is the slowest place to start", abs(slowest - VALLEY) < 0.005)
    out.claim(PAGE, "some never leave in time", 0 < many["stalled"] < 0.01)
    out.claim(PAGE, "More starts barely help", two["stalled"] - many["stalled"] < 0.005)
    out.claim(PAGE, "scores almost the same", abs(many["iqm"] - two["iqm"]) < 0.5)
