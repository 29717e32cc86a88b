"""Runs jobs on every core, or on a Dask cluster, keeping each result as it arrives."""

import pickle
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle
from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from mcrl.study.files import write_whole
from mcrl.study.jobs import Files, Job

Outcome = tuple[str, Any, str | None]  # a name, and its result or else why it failed


def _attempt(name: str, work: Callable[[], Any]) -> Outcome:
    try:
        return name, work(), None
    except Exception as error:
        return name, None, f"{type(error).__name__}: {error}"


def in_parallel(work: Mapping[str, Callable[[], Any]], workers: int | None) -> Iterator[Outcome]:
    """Each piece of work's outcome, as it finishes. One that fails loses no other."""
    if not (left := dict(work)):
        return
    parallel = Parallel(workers or -1, return_as="generator_unordered", batch_size=1)
    try:
        with warnings.catch_warnings():
            # Between two jobs, joblib replaces a worker that has grown by 300 MB since its first,
            # as one does that loads PyTorch or fills a replay buffer. Nothing leaked or was lost.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
            for outcome in parallel(delayed(_attempt)(*item) for item in work.items()):
                del left[outcome[0]]
                yield outcome
    except BrokenExecutor:
        # A worker died, and took the pool with it. Running each alone shows which was to blame.
        if len(work) == 1:
            yield next(iter(work)), None, "its process died, perhaps for lack of memory"
        else:
            for name, piece in left.items():
                yield from in_parallel({name: piece}, workers)


@contextmanager
def _backend(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("A scheduler needs Dask: pip install 'dask[distributed]'.") from None
    with Client(scheduler, timeout=10), parallel_config(backend="dask"):
        yield


def _if_same_code(parcel: bytes, summary_key: str, task: Callable[[Job], Any]) -> Any:
    """In a worker: the task's result, or None if the job would not be the caller's here."""
    try:
        job = pickle.loads(parcel)
        same = job.summary_key == summary_key
    except Exception:  # such as a module or an environment that only the caller has
        same = False
    return task(job) if same else None


def _perform(
    task: Callable[[Job], Any], jobs: Sequence[Job], workers: int | None
) -> Iterator[tuple[Job, Any, str | None]]:
    """Each job's outcome, always from the code that its key describes."""
    left, work = {str(i): job for i, job in enumerate(jobs)}, {}
    for name, job in left.items() if effective_n_jobs(workers or -1) > 1 else ():
        with suppress(pickle.PicklingError, TypeError):
            work[name] = partial(_if_same_code, cloudpickle.dumps(job), job.summary_key, task)
    for name, result, failure in in_parallel(work, workers):
        if failure or result is not None:
            yield left.pop(name), result, failure
    for name, job in left.items():
        if name in work:
            print(f"The workers' code differs, so {job.name} runs here.", file=sys.stderr)
        yield job, *_attempt(name, partial(task, job))[1:]


def _make(compiled_keys: set[str], job: Job) -> Files:
    return job.make(compile=job.key in compiled_keys)


def run_jobs(
    jobs: Iterable[Job],
    folder: Path,
    workers: int | None = None,
    scheduler: str | None = None,
    compiled: Iterable[Job] = (),
    ready: Callable[[Job], object] = lambda job: None,
) -> dict[str, str]:
    """See that `folder` has each job's run and summary, for `Job.load` and `Job.read`.

    A run is kept under its key, so any number of commands can share the folder. The longest jobs
    train first, those in `compiled` with `compile=True`, and `ready` is called with each job as
    soon as it can be read.

    Returns the reason for each job that failed, by name.
    """
    waiting = {job: job.summary_key for job in jobs}  # keys first, before any work
    failures: dict[str, str] = {}
    untrained = {job.key: job for job in waiting if not job.is_trained(folder)}
    if longest_first := sorted(untrained.values(), key=lambda job: -job.cost):
        make = partial(_make, {job.key for job in compiled})
        with _backend(scheduler), _progress(longest_first) as finished:
            for job, files, failure in _perform(make, longest_first, workers):
                if failure:
                    failures |= {each.name: failure for each in waiting if each.key == job.key}
                else:
                    job.keep(folder, files)
                    if job.is_summarized(folder):
                        ready(job)
                        del waiting[job]
                finished(job, failure)

    unmeasured = []
    for job in (job for job in waiting if job.name not in failures):
        if job.is_summarized(folder):
            ready(job)
        else:
            unmeasured.append(job)
    remake = partial(Job.remake, folder=folder.resolve())
    for job, summary, failure in _perform(remake, unmeasured, workers):
        if failure:
            failures[job.name] = failure
        else:
            write_whole(job.summary_file(folder), summary)
            print(f"Measured {job.name} from its saved run", file=sys.stderr)
            ready(job)
    return failures


@contextmanager
def _progress(jobs: Sequence[Job]) -> Iterator[Callable[[Job, str | None], None]]:
    total, began, done = sum(job.cost for job in jobs), time.monotonic(), []
    columns = (
        TextColumn("Training"),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(f"0 of {len(jobs)} jobs", total=total)

        def finished(job: Job, failure: str | None) -> None:
            done.append(job.cost)
            minutes = (time.monotonic() - began) * (total / sum(done) - 1) / 60
            status = f"{len(done)} of {len(jobs)} jobs, about {abs(minutes):.0f} min left"
            bar.update(task, completed=sum(done), description=status)
            verdict = "Failed" if failure else "Trained"
            bar.console.print(f"{verdict} {job.name} ({status})", markup=False, highlight=False)

        yield finished
