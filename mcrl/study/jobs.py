"""A job: one call to `train`, whose run is kept until its recipe or its code changes."""

import io
import json
import shutil
import tempfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from zipfile import BadZipFile

import gymnasium
from gymnasium.vector import VectorEnv
from threadpoolctl import threadpool_limits

from mcrl import checks
from mcrl.agents.base import settings_class
from mcrl.aids import AIDS, SHAPING
from mcrl.methods import METHODS, find_method
from mcrl.parts import bounds
from mcrl.parts.transition import Array
from mcrl.plans import Plan, plan
from mcrl.runs import exports, loading, storage
from mcrl.runs.run import Run
from mcrl.runs.summaries import Summary, summarize
from mcrl.runs.train import train
from mcrl.study.files import machine, read_record, write_folder
from mcrl.study.fingerprints import Fingerprint, digest
from mcrl.worlds import gridworld
from mcrl.worlds.car import CARS
from mcrl.worlds.optimal import solution_file

NOTES = "job.json"
# These decide the recipe, refuse it, or store the run. A key has the recipe itself.
NOT_RESULTS = (plan, METHODS, AIDS, checks, bounds, storage, loading, exports)
Files = dict[str, bytes]


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    method: Any
    """A name in `METHODS`, or an agent class."""
    options: dict[str, Any] = field(default_factory=dict)
    """Keywords of `train`, `env` among them."""
    seeds: Sequence[int] = range(20)
    wrapper: Callable[[VectorEnv], VectorEnv] | None = None
    measure: Callable[[Run], dict[str, Array]] | None = None
    """It is given the whole run, and what it returns becomes `Summary.extras`."""

    def __getstate__(self) -> dict[str, Any]:
        """Without the keys, so that another process takes them from the code that it has."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def plan(self) -> Plan:
        return plan(self.method, seeds=self.seeds, wrapper=self.wrapper, **self.options)

    def train(self, compile: bool = False) -> Run:
        return train(
            self.method, seeds=self.seeds, wrapper=self.wrapper, compile=compile, **self.options
        )

    def summarize(self, run: Run) -> bytes:
        file = io.BytesIO()
        summarize(run, self.measure(run) if self.measure else None).write(file)
        return file.getvalue()

    def _code(self, *roots: Any, opaque: Sequence[Any] = ()) -> Fingerprint:
        """Of the roots, with the job's agent and world."""
        recipe, agent_class, task = self.plan
        world: Any = task.source
        if isinstance(world, str):
            spec = gymnasium.spec(world)
            makers = [spec.entry_point, *(each.entry_point for each in spec.additional_wrappers)]
            world = [resolve_name(maker) if isinstance(maker, str) else maker for maker in makers]
            world += [spec.kwargs, spec.max_episode_steps]
            world += [each.kwargs for each in spec.additional_wrappers]
        settings = settings_class(agent_class)
        return Fingerprint(
            [*roots, agent_class, settings, type(task), world],
            [*NOT_RESULTS, *opaque, agent_class.compile, *[gridworld] * bool(task.car)],
            stated=[type(recipe), *settings.__mro__],
        )

    @cached_property
    def training_code(self) -> Fingerprint:
        recipe = self.plan.recipe
        aids = [AIDS[aid].wrapper for aid in recipe.aids if aid in AIDS]
        wrappers = [resolve_name(each) for each in [*aids, recipe.shaping and SHAPING] if each]
        shaping = self.options.get("shaping") or recipe.shaping
        return self._code(Job.train, type(recipe), self.wrapper, wrappers, shaping, opaque=[Run])

    @cached_property
    def key(self) -> str:
        """A digest of all that can change what is learned: the effective recipe, and code."""
        recipe = json.dumps(self.plan.recipe.effective(), sort_keys=True)
        return digest(recipe + self.training_code.digest)

    @cached_property
    def scoring_key(self) -> str:
        """A digest of how the score and the maps, which a saved run holds, are worked out."""
        return self._code(Run, "score", "maps", self._optimum).digest

    @property
    def _optimum(self) -> str | None:
        car = self.plan.task.car
        return digest(solution_file(car).read_bytes()) if car else None

    @cached_property
    def summary_key(self) -> str:
        """`key`, with the code that scores, summarizes and measures the run."""
        roots = Job.summarize, Run, type(self.plan.recipe), self.measure
        return self._code(*roots, self.key, self._optimum).digest

    def summary_file(self, folder: Path) -> Path:
        return folder / self.key / f"summary-{self.summary_key}.npz"

    def notes(self, folder: Path) -> dict[str, Any]:
        """How long the kept run took, on what machine, and whether it was compiled."""
        return read_record(folder / self.key / NOTES) or {}

    def load(self, folder: Path) -> Run:
        """The whole run that `run_jobs` kept in `folder`."""
        recipe, _, task = self.plan
        agent = None if isinstance(self.method, str) else self.method
        run = loading.load(folder / self.key, agent, task.source)
        run.recipe = recipe  # they can differ in a setting that has no effect
        # A copy forgets the saved score and maps, and works them out again when asked.
        return run if self.notes(folder).get("scoring") == self.scoring_key else replace(run)

    def read(self, folder: Path) -> Summary:
        """The summary that `run_jobs` kept in `folder`."""
        return Summary.read(self.summary_file(folder))

    def is_trained(self, folder: Path) -> bool:
        return _opens(self.load, folder)

    def is_summarized(self, folder: Path) -> bool:
        return _opens(self.read, folder)

    def make(self, compile: bool = False) -> Files:
        """Train. Returns what `keep` takes, as a cluster's worker may not share our disk."""
        summary_name, scoring = self.summary_file(Path()).name, self.scoring_key
        run = self.train(compile)
        notes = {"seconds": round(run.seconds, 1), "compiled": compile, "machine": machine()}
        files = {NOTES: json.dumps(notes | {"scoring": scoring}).encode()}
        # Threads would change the last digits of large products.
        with threadpool_limits(1), tempfile.TemporaryDirectory() as scratch:
            run.save(saved := Path(scratch, "run"))
            written = filter(Path.is_file, saved.rglob("*"))
            files |= {file.relative_to(saved).as_posix(): file.read_bytes() for file in written}
            # A faulty measure must not cost the training. `remake` tries again, and reports it.
            with suppress(Exception):
                files[summary_name] = self.summarize(run)
        return files

    def remake(self, folder: Path) -> bytes:
        """The summary, from the kept run."""
        with threadpool_limits(1):
            return self.summarize(self.load(folder))

    def keep(self, folder: Path, files: Files) -> None:
        """Store what `make` returned, unless another command has stored the same run meanwhile."""
        if (folder / self.key).exists() and not self.is_trained(folder):
            shutil.rmtree(folder / self.key)
        write_folder(folder / self.key, files)

    @property
    def cost(self) -> float:
        """A rough guess at the job's seconds, for ordering jobs and for the time left."""
        recipe, _, task = self.plan
        episode_steps = 0.7 * (task.max_steps or 100)
        steps = recipe.budget * (episode_steps if recipe.unit == "episodes" else 1)
        return 1 + len(recipe.seeds) * steps * find_method(self.method)[1].cost / 1e6


def _opens(read: Callable[[Path], object], folder: Path) -> bool:
    try:
        read(folder)
    except (OSError, ValueError, EOFError, BadZipFile, zlib.error):
        return False
    return True


def cell(method: str, env: str | None = None, aid: str | None = None) -> Job:
    """The job for one method, on one car, under one aid or none."""
    first = next(iter(METHODS[method].defaults))
    env = env or first
    car = CARS.get(env)
    on_second_car = env != first and car is not None and car.continuous
    name = f"{method}{'-continuous' * on_second_car}_{aid or 'none'}"
    return Job(name, method, {"env": env} | ({AIDS[aid].keyword: aid} if aid else {}))
