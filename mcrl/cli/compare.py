"""`mountaincar-compare`."""

import sys
from collections import Counter
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any

import tyro
from tyro.conf import Positional

from mcrl import checks
from mcrl.cli import common
from mcrl.cli.common import NO_DEFAULT, Folder, Seeds, Switch, Whole, refusing, warn, word
from mcrl.cli.sweep_flags import keywords_of, split, values_of
from mcrl.methods import METHODS
from mcrl.runs.contrasts import listed
from mcrl.runs.loading import load
from mcrl.runs.storage import MANIFEST
from mcrl.runs.summaries import Summary, summarize
from mcrl.study import sweeps
from mcrl.study.jobs import Job
from mcrl.study.running import run_jobs
from mcrl.study.suites import SUITES

PROG = "mountaincar-compare"
ON_SCREEN = ("Budget", "Found", "Solved", "Return")
OVERVIEW = f"""\
Compare methods, suites and saved runs in tables, curves and maps.
Run it again to go on from finished rows.

Any other flag of mountaincar-train applies to every row that is trained, such as
--env, --steps or a method's settings. Give one several values to sweep it:

  {PROG} dqn double-dqn --env CartPole-v1 --n-step 1 4 16

Suites:
""" + "\n".join(f"  {name:15}{suite.__doc__}" for name, suite in SUITES.items())


@dataclass(frozen=True)
class CompareFlags:
    sources: Annotated[
        Positional[tuple[str, ...]], tyro.conf.arg(metavar="METHOD|SUITE|RUN"), NO_DEFAULT
    ] = ()
    """Methods and suites to train, and folders of saved runs."""
    seeds: Seeds = None
    """How many seeds to train for each row (20), or which."""
    jobs: Whole = None
    """How many rows to train at once. By default, one for each core."""
    scheduler: Annotated[Any, word("ADDRESS", str), NO_DEFAULT] = None
    """Train on the Dask cluster with this scheduler."""
    compile: Switch = False
    """Speed up networks' updates with torch.compile, which needs a C++ compiler."""
    out: Folder = None
    """A new folder, or an earlier comparison's. By default, one under runs/."""


@refusing()
def main(argv: list[str] | None = None) -> None:
    own = ["help", *(field.name for field in fields(CompareFlags))]
    words, given = split(sys.argv[1:] if argv is None else argv, own, [*SUITES, *METHODS])
    flags = common.parse(CompareFlags, words, PROG, OVERVIEW)
    if not flags.sources:
        raise ValueError(f"Name methods, saved runs, or a suite: {', '.join(SUITES)}.")
    asked = [*given, *(name for name in ("seeds", "scheduler", "compile") if vars(flags)[name])]
    # A saved run may have a method's name. It is the run that is meant, unless a flag says train.
    methods = [name for name in METHODS if asked or not Path(name, MANIFEST).exists()]
    named = [each for each in dict.fromkeys(flags.sources) if each in (*SUITES, *methods)]
    saved = _saved_runs([source for source in flags.sources if source not in named])
    rows = [job for n in named for job in (SUITES[n]() if n in SUITES else [Job(n, n)])]
    values = values_of(given, {job.method for job in rows} or METHODS, own) if given else {}
    if asked and not named:
        raise ValueError(f"{common.flag(asked[0])} is for training a suite or a method, not a run.")
    jobs = _jobs(rows, values, common.seed_list(flags.seeds or "20"))

    from mcrl.study import report

    folder = flags.out or Path("runs", "-".join(["compare", *named]))
    kept = folder / report.JOBS if flags.out else Path(sweeps.KEPT)
    report.refuse_if_foreign(folder)
    sweeps.get_ready(folder, flags.jobs)
    sweeps.get_ready(kept if jobs else folder, flags.jobs)
    failures = run_jobs(jobs, kept, flags.jobs, flags.scheduler, jobs * flags.compile)
    for name, reason in failures.items():
        warn(f"{name} failed: {reason}")
    trained = {job.name: job.read(kept) for job in jobs if job.name not in failures}
    if results := trained | {n + " (saved)" * (n in trained): run for n, run in saved.items()}:
        _print(results)
        swept = [name for name in values if len(values[name]) > 1 and name != "env"]
        setting = max(swept, key=lambda name: len(values[name]), default=None)
        files = report.report_files(results, trained if swept else {}, setting)
        place = report.write_report(results, files, folder)
        if place != folder:
            print(f"{folder} keeps the report of another comparison.")
        print(f"Tables, curves and maps: {place / 'results.md'}")
    if failures:
        raise SystemExit(1)


def _saved_runs(sources: list[str]) -> dict[str, Summary]:
    """Each run under its folder's name, or under its whole path where names repeat."""
    for source in sources:
        if Path(source).name == source and not Path(source).exists():
            folders = [path.name for path in Path().iterdir() if path.is_dir()]
            checks.known(source, [*SUITES, *METHODS, *folders], "method, suite or run")
    paths = {Path(source).resolve(): source for source in sources}
    uses = Counter(path.name for path in paths)
    return {
        path.name if uses[path.name] == 1 else source: summarize(load(source))
        for path, source in paths.items()
    }


def _jobs(rows: list[Job], values: dict[str, list[Any]], seeds: tuple[int, ...]) -> list[Job]:
    """Each row at each point of the sweep, under its name in the tables."""
    from mcrl.plots import title_of

    points = sweeps.grid(values, len(rows))
    jobs: dict[str, Job] = {}
    for row in rows:
        variations = []
        for point in points:
            job = replace(row, seeds=seeds, options=row.options | keywords_of(point))
            name = title_of(job.plan.recipe)
            if "epsilon_schedule" in row.options.keys() - point:
                name += f", {row.options['epsilon_schedule']} ε"
            if swept := {k: each for k, each in point.items() if len(values[k]) > 1}:
                name += f", {listed(swept)}"
            if any(name == other.name for other in jobs.values()):
                name += f", {job.plan.recipe.env}"
            variations.append(replace(job, name=name))
        sweeps.refuse_repeats(variations)
        for job in variations:
            jobs.setdefault(job.key, job)  # a row that two suites share is shown once
    return list(jobs.values())


def _print(results: dict[str, Summary]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from mcrl.study.tables import by_world, tables

    console = Console(markup=False, emoji=False, highlight=False)
    for heading, group in by_world(results).items():
        console.print(heading, style="bold")
        for header, rows, notes in tables(group, ON_SCREEN):
            columns = (Column(name, overflow="fold", no_wrap=name == "Return") for name in header)
            table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
            for row in rows:
                # The intervals of counts are left to the report, so that a row fits on a line.
                cells = zip(header, row, strict=True)
                table.add_row(*(c.split()[0] if h in ("Found", "Solved") else c for h, c in cells))
            console.print(table, *notes, sep="\n")
