"""An explorer: which switches lead to which recorded runs, and the panels that show them.

DQN = Explorer(
    "dqn",
    page="car/dqn.md",
    switches={"n": Switch("Rewards in a target", {"4": "4", "1": "1"})},
    takes=[Take(RAW), Take(ONE_STEP, {"n": "1"})],
    views={"score": SCORE, "value": VALUE},
)

@drawing(*DQN.jobs)
def dqn_explorer(out: Output) -> None:
    DQN.draw(out)
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlencode

from figures.engine.drawings import Output
from figures.explorer.measure import More, record
from figures.explorer.recording import Recording
from figures.explorer.views import View
from mcrl import plots
from mcrl.study.jobs import Job
from mcrl.worlds.car import CARS

DRIVE = ("positions", "throttles", "drive_steps", "drive_return", "drive_arrived")
ADDRESS_WORDS = {"seed", "at", "views", "pin", "state"}


class Switch(NamedTuple):
    label: str
    options: Mapping[str, str]
    """The words on each button, by its name in the address."""


@dataclass(frozen=True)
class Take:
    job: Job
    switches: Mapping[str, str] = field(default_factory=dict)
    """Those that differ from the first take's, which in turn default to their first options."""
    title: str = ""
    """By default, the switches that differ, or for the first take its method and aids."""
    note: str = ""
    """A sentence on how this run was set up. What it shows belongs on the page, with a claim."""
    marker: tuple[float, str] | None = None
    """A share of the budget to mark on every chart, and its label."""


@dataclass(frozen=True, eq=False)
class Explorer:
    name: str
    """Its page embeds it as `@explorer(name)`."""
    page: str
    switches: Mapping[str, Switch]
    takes: Sequence[Take]
    """It opens on the first."""
    views: Mapping[str, View]
    """By name in the address. It opens on the first four, or on a phone the first two."""
    more: More | None = None
    """A function that measures the arrays that are this explorer's own."""
    states: Sequence[tuple[float, float]] = ()
    """The states that a `Slice` has curves for. It opens on the first."""
    still: tuple[str, str] | None = None
    """A figure to show without JavaScript, and its alt text. By default, every seed's score."""
    autoplay: bool = False

    def __post_init__(self) -> None:
        if clash := ADDRESS_WORDS & set(self.switches):
            raise ValueError(f"Explorer {self.name}: a switch cannot be named {clash.pop()}.")
        used = {pair for take in self.takes for pair in self.setting(take).items()}
        offered = {(name, each) for name, (_, options) in self.switches.items() for each in options}
        for name, option in sorted(used ^ offered):
            lacking = "switch" if (name, option) in used else "take"
            raise ValueError(f"Explorer {self.name}: no {lacking} has {name}={option}.")
        if len({self.query(take) for take in self.takes}) < len(self.takes):
            raise ValueError(f"Explorer {self.name}: two takes have the same switches.")

    def setting(self, take: Take) -> dict[str, str]:
        firsts = {name: next(iter(switch.options)) for name, switch in self.switches.items()}
        return {**firsts, **self.takes[0].switches, **take.switches}

    def changes(self, take: Take) -> dict[str, str]:
        usual = self.setting(self.takes[0])
        return {name: each for name, each in self.setting(take).items() if each != usual[name]}

    def query(self, take: Take) -> str:
        """The part of the page's address that opens this take."""
        return urlencode(self.changes(take))

    def recorded(self, job: Job) -> Job:
        """The same training under another measure, so a cell of the study is not trained twice."""
        own = f"-{self.name}" if self.more else ""
        measure = partial(record, more=self.more)
        return replace(job, name=f"{job.name}_recording{own}", measure=measure)

    @property
    def jobs(self) -> list[Job]:
        return [self.recorded(take.job) for take in self.takes]

    def read(self, out: Output, job: Job) -> Recording:
        return Recording(out[self.recorded(job)])

    def draw(self, out: Output) -> None:
        recordings = [self.read(out, take.job) for take in self.takes]
        by_car: dict[str, list[Recording]] = {}
        for recording in recordings:
            by_car.setdefault(recording.summary.recipe.env, []).append(recording)
        for name, view in self.views.items():
            if not any(view.arrays[0] in recording for recording in recordings):
                raise ValueError(f"No run has {view.arrays[0]}, which the view {name} shows.")
        shown = [*DRIVE, *(name for view in self.views.values() for name in view.arrays)]
        for take, recording in zip(self.takes, recordings, strict=True):
            file = f"explorers/{self.name}/{take.job.name}"
            out.bundle(file, {"rows": recording.rows}, recording.stored(shown))
        index = {
            "switches": [
                {"name": name, "label": label, "options": list(options.items())}
                for name, (label, options) in self.switches.items()
            ],
            "takes": list(map(self._described, self.takes, recordings, strict=True)),
            "views": {
                env: {name: view.described(runs) for name, view in self.views.items()}
                for env, runs in by_car.items()
            },
            "states": self.states,
            "autoplay": self.autoplay,
            "still": self.still or self._draw_still(out, recordings),
        }
        out.data(f"explorers/{self.name}", index)

    def _described(self, take: Take, recording: Recording) -> dict[str, Any]:
        recipe = recording.summary.recipe
        return {
            "file": take.job.name,
            "setting": self.setting(take),
            "title": self._title(take),
            "note": take.note,
            "marker": take.marker,
            "continuous": CARS[recipe.env].continuous,
            **{name: getattr(recipe, name) for name in ("env", "budget", "unit", "snapshots")},
            "seeds": recipe.seeds,
        }

    def _title(self, take: Take) -> str:
        changes = [(self.switches[name], option) for name, option in self.changes(take).items()]
        words = [f"{switch.label}: {switch.options[option]}" for switch, option in changes]
        return take.title or ", ".join(words) or plots.title_of(take.job.plan.recipe)

    def _draw_still(self, out: Output, recordings: Sequence[Recording]) -> tuple[str, str]:
        runs = {
            self._title(take).replace(", ", ",\n"): recording.summary
            for take, recording in zip(self.takes, recordings, strict=True)
            if recording.summary.recipe.env == recordings[0].summary.recipe.env
        }
        out.figure(name := f"explorer-{self.name}", plots.seed_scores(runs))
        return name, "The final score of every seed, in a row for each of the recorded runs."
