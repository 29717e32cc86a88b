"""A folder of assets: what the drawings make, and how that differs from what is there."""

import importlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import figures
from figures.engine.drawings import Drawing, Output
from figures.engine.likeness import alike
from figures.engine.results import Results
from mcrl.study.files import read_record
from mcrl.study.jobs import Job
from mcrl.study.running import in_parallel


def declared[Named: Any](kind: type[Named]) -> list[Named]:
    """Every drawing, or every explorer, in the modules of `figures`."""
    found: dict[str, Named] = {}
    for entry in sorted(Path(figures.__file__).parent.rglob("*.py")):
        parts = entry.relative_to(Path(figures.__file__).parents[1]).with_suffix("").parts
        module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
        for each in vars(module).values():
            if isinstance(each, kind) and found.setdefault(each.name, each) is not each:
                raise ValueError(f"Two {kind.__name__.lower()}s are named {each.name}.")
    return list(found.values())


def all_drawings() -> list[Drawing]:
    return declared(Drawing)


def jobs_of(drawings: Iterable[Drawing]) -> list[Job]:
    """The jobs that these drawings use, each once."""
    found: dict[str, Job] = {}
    for job in (job for drawing in drawings for job in drawing.jobs):
        first = found.setdefault(job.name, job)
        if first is not job and first.summary_key != job.summary_key:
            raise ValueError(f"Two different jobs are named {job.name}.")
    return list(found.values())


class Drawn(NamedTuple):
    files: dict[str, bytes]
    """By their paths within the assets. The drawing's record is one of them."""
    false_claims: list[str]


def _record_name(drawing: str) -> str:
    return f"results/drawn/{drawing}.json"


def _draw(module: str, name: str, results: Path) -> Drawn:
    drawing = getattr(importlib.import_module(module), name)
    out = Output(drawing.jobs, results)
    drawing.draw(out)
    record = json.dumps(
        {"files": list(out.files), "claims": out.claims}, indent=1, ensure_ascii=False
    )
    false = [f'{claim["page"]}: "{claim["words"]}"' for claim in out.claims if not claim["holds"]]
    return Drawn(out.files | {_record_name(name): f"{record}\n".encode()}, false)


@dataclass(frozen=True)
class Assets:
    folder: Path
    runs: Path = Path(__file__).resolve().parents[3] / "runs" / "figures"

    @property
    def results(self) -> Results:
        return Results(self.folder / "results", self.runs)

    def record(self, drawing: str) -> dict[str, Any]:
        """What a drawing last made and claimed. Empty, unless there is a record of ours."""
        stored = read_record(self.folder / _record_name(drawing))
        return stored if isinstance(stored, dict) and {"files", "claims"} <= set(stored) else {}

    def draw(
        self, drawings: Sequence[Drawing], workers: int | None
    ) -> tuple[dict[str, Drawn], dict[str, str]]:
        """What each drawing makes, and the reason for each that failed. Nothing is written."""
        work: dict[str, Any] = {
            each.name: partial(_draw, each.draw.__module__, each.name, self.results.folder)
            for each in sorted(drawings, key=lambda each: -len(each.jobs))
        }
        outcomes = sorted(in_parallel(work, workers if len(work) > 2 else 1))
        made = {name: drawn for name, drawn, failure in outcomes if not failure}
        makers: dict[str, str] = {}
        for name, drawn in made.items():
            for file in drawn.files:
                if makers.setdefault(file, name) != name:
                    raise ValueError(f"Both {makers[file]} and {name} make {file}.")
        return made, {name: failure for name, _, failure in outcomes if failure}

    def outdated(self, drawn: Drawn) -> dict[str, bytes]:
        """The files that are missing from the folder, or differ from it by more than rounding."""
        return {
            name: content
            for name, content in drawn.files.items()
            if not (
                (file := self.folder / name).exists() and alike(name, file.read_bytes(), content)
            )
        }

    def unused(self, made: Mapping[str, Drawn], drawings: Sequence[Drawing] | None) -> list[Path]:
        """The files that we once made, and no longer do. Anyone else's are never among them.

        Args:
            made: What has just been drawn.
            drawings: All that there are, or None to leave alone whatever was not just drawn.
        """
        recorded = [file.stem for file in self.folder.glob(_record_name("*"))]
        listed = {
            name: {*record["files"], _record_name(name)}
            for name in recorded
            if (record := self.record(name))
        }
        living = set(listed) if drawings is None else {each.name for each in drawings}
        used = [files for name, files in listed.items() if name in living and name not in made]
        used += [set(drawn.files) for drawn in made.values()]
        files = [self.folder / name for name in set().union(*listed.values()).difference(*used)]
        files += [] if drawings is None else self.results.unused(jobs_of(drawings))
        return sorted(filter(Path.exists, files))
