import importlib
import json
import re
import shutil
import sys
import uuid
from dataclasses import replace
from pathlib import Path

import pytest
from figures.engine.assets import Assets, all_drawings
from figures.engine.results import read_summary
from make_figures import PUBLISHED, Options, make, repays_compiling, select, shrunk

from mcrl import plans
from mcrl.study.jobs import cell

PAGE = """
from figures.engine.drawings import drawing
from mcrl.plots import learning_curves
from mcrl.study.jobs import Job

GRID = {"env": "mcrl/GridWorld-v0", "episodes": 100}
Q, SARSA = Job("q", "q-learning", GRID, range(3)), Job("s", "sarsa", GRID, range(3))

@drawing(Q)
def q_chart(out):
    out.figure("q-curves", learning_curves([out[Q]]))

@drawing(SARSA)
def sarsa_numbers(out):
    out.numbers("sarsa", {"seeds": len(out[SARSA].steps), "budget": out[SARSA].recipe.budget})

@drawing(Q)
def boast(out):
    out.table("boast", "| a |")
    out.claim("page.md", "it earns a hundred", out[Q].score.mean_return >= 100)

HIDDEN, NAME = 64, "defaults"

@drawing()
def default_settings(out):
    out.numbers(NAME, {"hidden": HIDDEN})

@drawing()
def broken(out):
    out.table("half", "| a |")
    raise RuntimeError("no ink")
"""


@pytest.fixture
def page(tmp_path, monkeypatch):
    name = f"page_{uuid.uuid4().hex}"
    (tmp_path / f"{name}.py").write_text(PAGE)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module(name)
    del sys.modules[name]


@pytest.fixture
def assets(tmp_path):
    return Assets(tmp_path / "assets", tmp_path / "runs")


@pytest.fixture
def run(page, assets):
    def run(*more, **options):
        return make(Options(jobs=1, **options), [page.q_chart, page.sarsa_numbers, *more], assets)

    return run


def files(assets, read=Path.read_bytes):
    return {f.name: read(f) for f in assets.folder.rglob("*") if f.is_file()}


def test_check_trains_nothing_and_fails_until_the_assets_are_made(run, assets, capsys):
    assert run(check=True)
    assert run(dry_run=True) == []
    assert "train q: no saved result" in capsys.readouterr().out
    assert files(assets) == {}
    assert run() == []
    assert run(check=True) == []
    (assets.folder / "figures" / "q-curves.svg").write_text("edited")
    assert run(check=True)
    assert "draw q_chart: figures/q-curves.svg is missing or different" in capsys.readouterr().out


def test_a_second_call_touches_nothing_even_without_the_whole_runs(run, assets, capsys):
    run()
    times = files(assets, lambda file: file.stat().st_mtime_ns)
    shutil.rmtree(assets.runs)
    assert run() == run(check=True) == run(redraw=True) == []
    assert files(assets, lambda file: file.stat().st_mtime_ns) == times
    assert capsys.readouterr().out.count("Up to date") == 4
    assert len(files(assets)["q.json"]) < 1200


def test_check_notices_whatever_a_drawing_reads(run, page, assets, capsys):
    run(page.default_settings)
    page.HIDDEN, before = 128, files(assets)
    capsys.readouterr()
    assert run(page.default_settings, check=True, only="default_settings")
    assert "Up to date" not in capsys.readouterr().out
    assert files(assets) == before
    assert run(page.default_settings) == []
    assert json.loads(files(assets)["defaults.json"]) == {"hidden": 128}


def test_a_default_with_no_effect_is_shown_as_it_is_today(run, page, assets, monkeypatch):
    run()
    monkeypatch.setitem(plans.DEFAULTS, "shaping_scale", 7.0)
    job = replace(page.Q)
    assert assets.results.why_stale(job) is None
    assert read_summary(job, assets.results.folder).recipe.shaping_scale == 7


def test_a_stale_job_says_why(run, page, assets):
    run()
    why = assets.results.why_stale
    assert why(page.Q) is None
    assert why(replace(page.Q, options=page.GRID | {"alpha": 0.5})) == "alpha changed"
    assert "measures" in why(replace(page.Q, measure=lambda run: {}))
    (assets.results.folder / "q.npz").write_bytes(b"cut short")
    assert why(page.Q) == "the saved result was altered"


def test_a_new_measure_trains_nothing(run, page, assets, capsys):
    run()
    measured = replace(page.Q, measure=lambda run: {"steps": run.history.steps})
    page.q_chart = replace(page.q_chart, jobs=(measured,))
    capsys.readouterr()
    assert run(dry_run=True) == run() == run(check=True) == []
    said = capsys.readouterr()
    assert "measure q: " in said.out and "Measured q" in said.err and "Trained" not in said.err


def test_only_the_current_runs_take_up_the_disk(run, page, assets):
    run()
    (assets.runs / "mine").mkdir()
    changed = replace(page.Q, seeds=[5])
    page.q_chart = replace(page.q_chart, jobs=(changed,))
    assert run(redraw=True) == [] and not changed.is_trained(assets.runs)
    run()
    assert {each.name for each in assets.runs.iterdir()} == {changed.key, page.SARSA.key, "mine"}


def test_compiling_is_noted_and_makes_nothing_stale(run, page, assets, monkeypatch):
    monkeypatch.setattr("make_figures.repays_compiling", lambda job: job.name == page.Q.name)
    assert run(compile=True) == run(check=True) == []
    records = [json.loads(files(assets)[name]) for name in ("q.json", "s.json")]
    assert [record["compiled"] for record in records] == [True, False]


def test_only_the_long_jobs_of_networks_are_compiled():
    jobs = [*map(cell, ("dqn", "ppo", "sac", "a2c", "sarsa")), shrunk(cell("dqn"))]
    assert [repays_compiling(job) for job in jobs] == [True] * 3 + [False] * 3


@pytest.mark.parametrize("name", ["sarsa", "sarsa_numbers"])
def test_only_makes_one_method_or_drawing(run, assets, name):
    assert run(only=name) == []
    assert set(files(assets)) == {"s.npz", "s.json", "sarsa.json", "sarsa_numbers.json"}


@pytest.mark.parametrize("name", ["car/dqn", "car/dqn/diagrams", "dqn-sum-tree"])
def test_only_finds_a_folder_a_module_or_a_figure(name):
    _, chosen = select(name, all_drawings(), Assets(PUBLISHED))
    assert "dqn_sum_tree" in [each.name for each in chosen]
    assert all("car/dqn" in each.places for each in chosen)


def test_an_unknown_name_gets_the_nearest(run):
    with pytest.raises(ValueError, match="did you mean 'q_chart'"):
        run(only="q_chrat")


def test_a_contradicted_claim_fails_after_its_results_are_saved(run, page, assets, capsys):
    complaint = ['The results contradict page.md: "it earns a hundred"']
    assert run(page.boast) == complaint
    assert {"q.npz", "boast.md"} <= set(files(assets))
    assert run(page.boast, check=True) == complaint
    assert "Up to date" not in capsys.readouterr().out


def test_a_failing_drawing_is_named_and_writes_nothing(run, page, assets):
    assert run(page.broken) == ["broken failed: RuntimeError: no ink"]
    assert "half.md" not in files(assets)
    assert "q-curves.svg" in files(assets)


def test_only_our_own_leftovers_are_removed(run, page, assets):
    run(page.boast, page.default_settings)
    mine = ["photo.png", "figures/mine.svg", "results/notes.json", "results/drawn/list.json"]
    for name in mine:
        (assets.folder / name).write_text("[]")
    page.NAME = "renamed"
    assert make(Options(jobs=1, check=True), [page.q_chart, page.default_settings], assets)
    assert make(Options(jobs=1), [page.q_chart, page.default_settings], assets) == []
    ours = {"q.npz", "q.json", "q_chart.json", "q-curves.svg", "q-curves.dark.svg"}
    ours |= {"default_settings.json", "renamed.json"}
    assert set(files(assets)) == ours | {Path(name).name for name in mine}


def test_quick_shrinks_seeds_and_budgets(run, assets):
    assert run(quick=True) == []
    assert json.loads(files(assets)["sarsa.json"]) == {"seeds": 2, "budget": 2}


def words_of(text):
    return " ".join(text.split())


def test_every_claim_stands_on_its_page():
    published = Assets(PUBLISHED)
    claims = [
        claim for each in all_drawings() for claim in published.record(each.name).get("claims", [])
    ]
    assert claims
    pages = {c["page"]: words_of((PUBLISHED.parent / c["page"]).read_text("utf-8")) for c in claims}
    assert [c for c in claims if words_of(c["words"]) not in pages[c["page"]]] == []


def test_every_figure_and_table_is_on_a_page():
    pages = [*PUBLISHED.parent.rglob("*.md"), *PUBLISHED.parent.glob("examples/*.py")]
    pages += PUBLISHED.glob("data/explorers/*.json")  # each names its own still
    named = {word for page in pages for word in re.findall(r"[\w-]+", page.read_text("utf-8"))}
    made = [*PUBLISHED.glob("figures/*"), *PUBLISHED.glob("tables/*")]
    assert made
    assert {file.name.partition(".")[0] for file in made} - named == set()


def test_the_assets_keep_to_their_size():
    sizes = {file: file.stat().st_size for file in PUBLISHED.rglob("*") if file.is_file()}
    assert sum(sizes.values()) <= 30e6
    assert max(size for file, size in sizes.items() if file.suffix == ".gif") <= 1e6
