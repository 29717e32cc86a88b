"""Which edits to mcrl change which jobs' keys."""

import ast
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import mcrl
from mcrl import plans
from mcrl.study.jobs import Job, cell

PACKAGE = Path(mcrl.__file__).parent
CELLS = [("sac", None), ("td3", None), ("dqn", "energy"), ("sarsa", "count"), ("sarsa", None)]
JOBS = [cell(method, aid=aid) for method, aid in CELLS]


class Copy:
    """A copy of the package to edit."""

    def __init__(self, folder):
        self.folder = shutil.copytree(PACKAGE, folder / "mcrl")

    def edit(self, file, old, new):
        text = (self.folder / file).read_text("utf-8")
        assert re.search(old, text), (file, old)
        (self.folder / file).write_text(re.sub(old, new, text), "utf-8")

    def alter_functions(self, pattern):
        """Add a statement to every function of the files that match."""
        files = list(self.folder.glob(pattern))
        assert files
        for file in files:
            tree = ast.parse(file.read_bytes())
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef):
                    node.body += ast.parse("edited = True").body
            file.write_text(ast.unparse(tree), "utf-8")

    def stale(self):
        """The names of the jobs that must train again, and of all that must be measured again."""
        program = (
            "import json; from mcrl.study.jobs import cell;"
            f"jobs = [cell(method, aid=aid) for method, aid in {CELLS}];"
            "print(json.dumps([[job.key, job.summary_key] for job in jobs]))"
        )
        keys = subprocess.check_output([sys.executable, "-c", program], cwd=self.folder.parent)
        pairs = list(zip(JOBS, json.loads(keys), strict=True))
        return (
            {job.name for job, (key, _) in pairs if key != job.key},
            {job.name for job, (_, key) in pairs if key != job.summary_key},
        )


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)


def test_messages_plots_storage_commands_checks_and_other_methods_do_not_count(copy):
    for file in copy.folder.rglob("*.py"):
        tree = ast.parse(file.read_bytes())
        for raised in (node for node in ast.walk(tree) if isinstance(node, ast.Raise)):
            for node in ast.walk(raised):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    node.value += " reworded"
        file.write_text("# A comment.\n" + ast.unparse(tree), "utf-8")
    others = ("agents/ppo.py", "aids/rnd.py", "worlds/gridworld.py", "methods.py")
    for pattern in ("plots/*.py", "cli/*.py", "runs/storage.py", "**/checks.py", *others):
        copy.alter_functions(pattern)
    copy.edit("parts/bounds.py", "4096", "8192")
    copy.edit("agents/neural.py", r"recompile_limit = \d+", "recompile_limit = 7")
    copy.edit("agents/ppo.py", r"(clip: \w+ = )[\d.]+", r"\g<1>0.123")
    assert copy.stale() == (set(), set())


def test_an_edit_to_a_method_or_an_aid_retrains_only_its_jobs(copy):
    copy.alter_functions("agents/sac.py")
    copy.alter_functions("aids/counts.py")
    assert copy.stale()[0] == {"sac_none", "sarsa_count"}


def test_a_default_retrains_only_the_jobs_whose_recipe_it_changes(copy):
    copy.edit("agents/dqn.py", r"(hidden: \w+ = )\d+", r"\g<1>127")
    copy.edit("plans.py", r'"bonus_scale": [\d.]+', '"bonus_scale": 0.123')
    copy.edit("agents/base.py", r"(gamma: \w+ = )[\d.]+", r"\g<1>0.99")
    assert copy.stale() == ({"dqn_energy", "sarsa_count"},) * 2


def test_a_part_counts_when_it_is_imported_relatively(copy):
    copy.edit("agents/dqn.py", r"from mcrl\.parts", "from ..parts")
    copy.alter_functions("parts/replay.py")
    assert copy.stale()[0] == {"sac_none", "td3_none", "dqn_energy"}


def test_dropping_the_wrapper_from_a_job_counts(copy):
    copy.edit("study/jobs.py", "wrapper=self.wrapper, compile", "compile")
    assert len(copy.stale()[0]) == len(JOBS)


def test_scoring_and_summarizing_need_no_training(copy):
    for file in ("evaluation.py", "runs/summaries.py", "worlds/optimal.py"):
        copy.alter_functions(file)
    assert copy.stale() == (set(), {job.name for job in JOBS})


@pytest.mark.parametrize(
    ("target", "value"),
    [
        ("mcrl.worlds.car.GRAVITY", 0.003),
        ("mcrl.worlds.car.Car.energy", lambda self, obs: obs[..., 0]),
        ("mcrl.agents.base.Agent.in_rounds", True),
        ("mcrl.aids.base.Aid.step", lambda self, actions: self.env.step(actions)),
    ],
)
def test_constants_and_base_classes_count_as_they_are_loaded(monkeypatch, target, value):
    before = cell("sarsa", aid="energy").key
    monkeypatch.setattr(target, value)
    assert cell("sarsa", aid="energy").key != before


def test_a_default_that_the_job_overrides_does_not_count(monkeypatch):
    before = Job("a", "sarsa", {"snapshots": 3}).key
    monkeypatch.setitem(plans.DEFAULTS, "snapshots", 5)
    assert Job("b", "sarsa", {"snapshots": 3}).key == before


def test_a_simple_agent_and_a_potential_count():
    def key(action, height):
        class Mine(mcrl.SimpleAgent):
            def act(self, obs, greedy=False):
                return action

            def observe(self, step):
                pass

        return Job("own", Mine, {"shaping": lambda obs: height}, [0]).key

    assert key(0, 1.0) == key(0, 1.0)
    assert len({key(0, 1.0), key(1, 1.0), key(0, 2.0)}) == 3


def functions_run_by(work):
    called = set()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        work()
    finally:
        sys.setprofile(None)
    ours = (code for code in called if Path(code.co_filename).is_relative_to(PACKAGE))
    return {code for code in ours if "<" not in code.co_qualname}


@pytest.mark.parametrize("method", mcrl.METHODS)
def test_the_key_covers_all_that_training_runs(method, monkeypatch):
    aids = mcrl.METHODS[method].aids
    job = cell(method, aid=aids[list(mcrl.METHODS).index(method) % len(aids)] if aids else None)
    recipe = job.plan.recipe
    short = {recipe.unit: 1 if recipe.unit == "episodes" else 150}
    short |= {"warmup": 20} if "warmup" in recipe.settings else {}
    job = replace(job, options=job.options | short, seeds=[0])
    key, planned = job.key, job.plan
    with monkeypatch.context() as patch:
        patch.setattr(sys.modules["mcrl.runs.train"], "plan", lambda *_, **__: planned)
        called = functions_run_by(job.train)
    covered = {getattr(each, "__code__", None) for each in job.training_code.reached}
    missed = {code for code in called - covered if Path(code.co_filename).stem != "checks"}
    assert len(called) > 20
    assert {code.co_qualname for code in missed} == set()
    assert replace(job).key == key, "training must leave nothing behind in what the key reads"
