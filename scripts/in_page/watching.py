"""The real training loop, which now and then sends its curve and maps to the page."""

import io
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np

from in_page import Json, Send
from mcrl.agents.base import Agent
from mcrl.evaluation import STARTS
from mcrl.history import map_states
from mcrl.parts.transition import Array
from mcrl.runs.run import agent_maps
from mcrl.training.loop import Training
from mcrl.training.recipes import Recipe, build_agent
from mcrl.worlds.tasks import Task

CURVE_POINTS = 300
SECONDS_BETWEEN_FRAMES = 0.2
TRAINING_PER_DRAWING = 8
"""Maps are drawn so seldom that training gets this many times as long."""


def listed(numbers: Any) -> Any:
    """For JSON, which has no NaN or infinity."""
    numbers = np.asarray(numbers, float)
    return np.where(np.isfinite(numbers), numbers.round(4), np.array(None)).tolist()


def world_of(task: Task) -> Json:
    if task.gridworld:
        return {"kind": "grid", "rows": task.gridworld.rows}
    return {"kind": "car", "continuous": task.car.continuous} if task.car else {"kind": "other"}


def curve(episodes: Array, recipe: Recipe) -> Any:
    """[budget spent, mean return] for each slice of the budget in which an episode ended."""
    spent = episodes["end_step"].astype(float)
    if recipe.unit == "episodes":
        for row in range(len(recipe.seeds)):
            own = episodes["row"] == row
            spent[own] = np.arange(1, own.sum() + 1)
    spent = spent.clip(1, recipe.budget)
    slices = ((spent - 1) * CURVE_POINTS // recipe.budget).astype(int)
    counts = np.bincount(slices)
    sums = [np.bincount(slices, each)[counts > 0] for each in (spent, episodes["return"])]
    return listed(np.transpose(sums) / counts[counts > 0, None])


class WatchedTraining(Training):
    def __init__(self, send: Send, recipe: Recipe, agent: Agent, task: Task, *envs: Any) -> None:
        super().__init__(recipe, agent, task, *envs)
        self.send, self.task = send, task
        self.next_frame = self.next_maps = 0.0

    def run(self, report: Callable[[float], object] | None = None) -> None:
        recipe, task = self.recipe, self.task
        # A car may train from other starts, or for longer, than it is scored.
        best = task.optimum(STARTS) if task.options == task.scored_options else None
        plan = {"label": recipe.label, "budget": recipe.budget, "unit": recipe.unit}
        plan |= {"seeds": len(recipe.seeds), "world": world_of(task)}
        self.send("training", plan | {"optimum": None if best is None else float(best.mean())})

        def report_and_show(share: float) -> None:
            if report:
                report(share)
            if time.monotonic() >= self.next_frame:
                self.show(share)

        super().run(report_and_show)
        self.next_maps = 0
        self.show(1)

    def show(self, share: float) -> None:
        began = time.monotonic()
        episodes = np.concatenate(self.recorder.finished)
        frame = {"share": share, "curve": curve(episodes, self.recipe)}
        frame |= {"episodes": len(episodes), "successes": int(episodes["success"].sum())}
        if began >= self.next_maps and (self.task.car or self.task.gridworld):
            aid = self.current_maps().get("aid_at")
            maps = {"visits": listed(self.recorder.bin_visits()[0])} | self.beliefs()
            frame["maps"] = maps | {"aid": None if aid is None else listed(aid[0])}
            self.next_maps = began + (1 + TRAINING_PER_DRAWING) * (time.monotonic() - began)
        self.send("frame", frame)
        self.next_frame = time.monotonic() + SECONDS_BETWEEN_FRAMES

    def beliefs(self) -> Json:
        """The first seed's maps. A copy is asked, since asking can change what an agent learns."""
        first = replace(self.recipe, seeds=self.recipe.seeds[:1])
        states = np.asarray(map_states(self.task))
        try:
            with redirect_stdout(io.StringIO()):
                copy = build_agent(first, type(self.agent), self.task)
                state = self.agent.state_dict()
                copy.load_state_dict({name: array[:1].copy() for name, array in state.items()})
                values, actions = (
                    None if each is None else listed(each[0]) for each in agent_maps(copy, states)
                )
            return {"policy": actions, "values": values}
        except Exception as error:  # a mistake in `value` need not end the training
            return {"fault": f"{type(error).__name__}: {error}"[:200]}
