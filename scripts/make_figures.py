"""Train the methods and draw the site's figures, tables and numbers into docs/assets.

A job trains again only if its recipe or its code changed. Everything is always drawn again.
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import tyro
from figures.engine.assets import Assets, Drawn, all_drawings, jobs_of
from figures.engine.drawings import Drawing
from figures.engine.results import Results

from mcrl import checks
from mcrl.agents.base import Agent
from mcrl.study.files import write_whole
from mcrl.study.jobs import Job
from mcrl.study.running import run_jobs

ROOT = Path(__file__).resolve().parent.parent
PUBLISHED, SCRATCH = ROOT / "docs" / "assets", ROOT / "runs" / "quick-assets"
QUICK_SEEDS, QUICK_SHRINK = 2, 50
LONG_JOB = 10  # by Job.cost


@dataclass(frozen=True)
class Options:
    only: str | None = None
    """One figure, drawing, part of scripts/figures, method or job, with what it needs."""
    dry_run: bool = False
    """List what is stale and why, and change nothing."""
    check: bool = False
    """Like --dry-run, but fail if anything is stale or a page's claim is false."""
    quick: bool = False
    """Take the whole path on tiny budgets, into runs/quick-assets."""
    redraw: bool = False
    """Train nothing, and draw from the saved results even if they are stale."""
    compile: bool = False
    """Train the networks' long jobs under torch.compile, which needs a C++ compiler."""
    jobs: int | None = None
    """How many processes to use. By default, one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler to train on."""

    @property
    def changes_nothing(self) -> bool:
        return self.dry_run or self.check


def shrunk(job: Job) -> Job:
    recipe = job.plan.recipe
    options = job.options | {recipe.unit: max(1, recipe.budget // QUICK_SHRINK)}
    if "warmup" in recipe.settings:
        options["warmup"] = recipe.settings["warmup"] // QUICK_SHRINK
    return replace(job, options=options, seeds=job.seeds[:QUICK_SEEDS])


def repays_compiling(job: Job) -> bool:
    """A graph takes ten seconds to compile, and REINFORCE, in rounds, updates too seldom."""
    agent_class = job.plan.agent_class
    compiles = agent_class.compile is not Agent.compile
    return compiles and job.cost > LONG_JOB and not agent_class.in_rounds


def select(name: str, drawings: list[Drawing], assets: Assets) -> tuple[list[Job], list[Drawing]]:
    """The jobs and drawings that `--only name` stands for."""

    def names(drawing: Drawing) -> set[str]:
        files = assets.record(drawing.name).get("files", [])
        return {drawing.name, *drawing.places, *(Path(f).name.partition(".")[0] for f in files)}

    every_job = jobs_of(drawings)
    if jobs := [job for job in every_job if name in (job.method, job.name)]:
        chosen = {job.name for job in jobs}
        return jobs, [each for each in drawings if chosen & {job.name for job in each.jobs}]
    known = {job.name for job in every_job}.union(*map(names, drawings))
    known |= {job.method for job in every_job if isinstance(job.method, str)}
    checks.known(name, known, "figure, method or job")
    drawings = [drawing for drawing in drawings if name in names(drawing)]
    return jobs_of(drawings), drawings


def train(options: Options, jobs: list[Job], results: Results) -> dict[str, str]:
    """Bring the jobs' results up to date, or say what that would take. Returns the failures."""
    stale = {job: why for job in jobs if (why := results.why_stale(job))}
    if options.changes_nothing:
        for job, why in stale.items():
            print(f"{'measure' if job.is_trained(results.runs) else 'train'} {job.name}: {why}")
    if options.changes_nothing or options.redraw:
        return {}
    compiled = [job for job in stale if options.compile and repays_compiling(job)]
    return run_jobs(stale, results.runs, options.jobs, options.scheduler, compiled, results.publish)


def update(options: Options, assets: Assets, made: dict[str, Drawn], unused: list[Path]) -> bool:
    """Bring the drawn files up to date, or say what that would take. Returns whether any differ."""
    outdated = {name: files for name, drawn in made.items() if (files := assets.outdated(drawn))}
    for file in unused:
        shown = file.relative_to(assets.folder).as_posix()
        if options.changes_nothing:
            print(f"remove {shown}: nothing makes it any more")
        else:
            file.unlink()
            print(f"Removed {shown}")
    for name, files in outdated.items():
        if options.changes_nothing:
            print(f"draw {name}: {next(iter(files))} is missing or different")
        else:
            for path, content in files.items():
                write_whole(assets.folder / path, content)
            print(f"Drew {name}")
    return bool(outdated or unused)


def make(options: Options, drawings: list[Drawing], assets: Assets) -> list[str]:
    """Do what the options ask. Returns the problems that should fail the command."""
    if options.jobs is not None and options.jobs < 1:
        raise ValueError(f"--jobs must be at least 1, not {options.jobs}.")
    sized = {job.name: shrunk(job) if options.quick else job for job in jobs_of(drawings)}
    drawings = [
        replace(each, jobs=tuple(sized[job.name] for job in each.jobs)) for each in drawings
    ]
    jobs, everything = list(sized.values()), options.only is None
    if options.only is not None:
        jobs, drawings = select(options.only, drawings, assets)

    failures = train(options, jobs, assets.results)
    stale = {job.name for job in jobs_of(drawings) if assets.results.why_stale(job)}
    ready = [
        each for each in drawings if options.redraw or stale.isdisjoint(j.name for j in each.jobs)
    ]
    made, undrawn = assets.draw(ready, options.jobs)
    unused = assets.unused(made, drawings if everything else None)
    changed = update(options, assets, made, unused)

    problems = [f"{name} failed: {why}" for name, why in (failures | undrawn).items()]
    if not options.quick:  # tiny budgets bear out no claim
        claims = [claim for drawn in made.values() for claim in drawn.false_claims]
        problems += [f"The results contradict {claim}" for claim in claims]
    if options.check and (changed or stale & {job.name for job in jobs}):
        problems.append("The assets are stale; run scripts/make_figures.py.")
    if stale:
        some = ", ".join(sorted(stale)[:5]) + ", …" * (len(stale) > 5)
        affected = sum(not stale.isdisjoint(job.name for job in each.jobs) for each in drawings)
        verb = "use" if options.redraw else "wait for"
        print(f"{affected} drawings {verb} results that are stale: {some}")
    elif not (problems or (options.changes_nothing and changed)):
        if everything and not options.changes_nothing:
            assets.results.forget_other_runs(jobs)
        print(f"Up to date: {assets.folder if everything else options.only}")
    if options.dry_run and not options.check:
        print(*problems, sep="\n", end="\n" * bool(problems))
        return []
    return problems


def main() -> None:
    config = (tyro.conf.FlagCreatePairsOff,)
    options = tyro.cli(Options, description=__doc__, config=config)
    assets = Assets(SCRATCH, SCRATCH / "runs") if options.quick else Assets(PUBLISHED)
    try:
        problems = make(options, all_drawings(), assets)
    except (ValueError, OSError) as error:
        problems = [str(error)]
    except KeyboardInterrupt:
        problems = ["Interrupted. Finished jobs are saved, and the next call goes on from them."]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
