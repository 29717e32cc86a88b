"""Each page's commands and programs, run in order in an empty folder, as a reader would.

- In a `console` block, each line that starts with `$ ` is a command.
- A `python` block that starts with an import is a whole program. Any other is a fragment.
- A block with `title="name.txt"`, with no folder in the name, is a file that the reader saves.
"""

import functools
import inspect
import re
import runpy
import shlex
import sys
import textwrap
import tomllib
from dataclasses import replace
from itertools import dropwhile, groupby
from pathlib import Path
from pkgutil import resolve_name

import joblib
import make_figures
import pytest
import tyro
from figures.beyond import maze

from mcrl.plans import DEFAULTS
from mcrl.training.recipes import Recipe

ROOT = Path(__file__).resolve().parents[2]
COMMANDS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
PARSED_SCRIPTS = ("scripts/make_figures.py", "scripts/benchmark.py")
BLOCK = re.compile(
    r"^ *(?P<fence>`{3,})(?P<language>\w*)(?P<options>[^\n`]*)\n(?P<body>.*?)^ *(?P=fence) *$",
    re.MULTILINE | re.DOTALL,
)
PROGRAM = re.compile(r"(#.*\n|\n)*(import|from) ")
SEEDS, BUDGET = 2, {"steps": 200, "episodes": 1}


def commands_in(block):
    """Each command as its words, without comments or leading `NAME=value` settings."""
    for line in re.findall(r"^\$ (.*)", block.replace("\\\n", " "), re.MULTILINE):
        words = shlex.split(line, comments=True)
        for is_operator, part in groupby(words, {"&&", "||", "|", ">"}.__contains__):
            if not is_operator:
                yield list(dropwhile(re.compile(r"[A-Z_]+=").match, part))


def steps_of(markdown):
    for block in BLOCK.finditer(markdown):
        body = textwrap.dedent(block["body"])
        if title := re.search(r'title="([\w-]+\.\w+)"', block["options"]):
            yield functools.partial(Path(title[1]).write_text, body, "utf-8")
        if block["language"] == "console":
            yield from (functools.partial(run_command, words) for words in commands_in(body))
        elif block["language"] == "python" and PROGRAM.match(body):
            yield functools.partial(exec, body, {"__name__": "__main__"})


def parse_only(target, parse=tyro.cli, **options):
    """Stands in for `tyro.cli`, and ends the script once its arguments are accepted."""
    if inspect.isfunction(target):
        target = functools.wraps(target)(lambda *_, **__: None)
    if name := getattr(parse(target, **options), "only", None):
        assets = make_figures.Assets(make_figures.PUBLISHED)
        make_figures.select(name, make_figures.all_drawings(), assets)
    sys.exit()


def call(main, arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", arguments)
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code
    assert not status, f"`{shlex.join(arguments)}` failed: {status}"


def run_command(words):
    name = Path(words[0]).name if words else ""
    if name.startswith("mountaincar"):
        assert name in COMMANDS, f"There is no command {name}."
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(DEFAULTS, "snapshots", 1)  # each is scored, for a chart
            call(resolve_name(COMMANDS[name]), words)
        return
    for place, word in enumerate(words):
        path = word.partition("::")[0].removeprefix("./")
        if path in PARSED_SCRIPTS:
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(tyro, "cli", parse_only)
                patch.setattr("mcrl.plans.Recipe", Recipe)  # the site's jobs outlive this test
                script = functools.partial(runpy.run_path, str(ROOT / path), run_name="__main__")
                call(script, words[place:])
        elif path.endswith((".py", ".sh")) or path.startswith(("scripts/", "tests/", ".ci/")):
            assert (ROOT / path).exists() or Path(path).exists(), f"There is no file {path}."


def small_recipe(**fields):
    """What was asked for has been checked by now, so a page's own numbers are tested too."""
    recipe = Recipe(**fields)
    return replace(recipe, seeds=recipe.seeds[:SEEDS], budget=BUDGET[recipe.unit])


@pytest.fixture
def follow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mcrl.plans.Recipe", small_recipe)
    # Charts are still built. Turning each into pixels would take most of the time.
    monkeypatch.setattr("mcrl.plots.style.Chart.savefig", lambda *_, **__: None)

    def follow(markdown):
        with joblib.parallel_config(backend="sequential"):
            for step in steps_of(markdown):
                step()

    return follow


PAGES = {
    path.relative_to(ROOT).as_posix(): text
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if any(steps_of(text := path.read_text("utf-8")))
}


@pytest.mark.parametrize("page", PAGES)
def test_a_reader_can_follow_the_page(follow, page):
    follow(PAGES[page])


def test_the_maze_that_a_reader_saves_is_the_one_that_was_trained_on(follow):
    follow(PAGES["docs/beyond.md"].replace("```console", "```text"))
    assert Path("maze.txt").read_text("utf-8") == maze.MAP


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("mountaincar-train q-learning --no-such-flag", "failed"),
        ("mountaincar-train q-learning --seeds 0", "failed"),
        ("cd . && mountaincar-eval runs/never-trained", "failed"),
        ("mountaincar-fly", "no command"),
        ("python scripts/make_figures.py --no-such-flag", "failed"),
        ("python scripts/make_figures.py --only no-such-figure", "no-such-figure"),
        ("CI=true python scripts/benchmark.py --sections none", "failed"),
        ("sh scripts/missing", "no file"),
    ],
)
def test_a_wrong_command_is_caught(follow, line, complaint):
    with pytest.raises((AssertionError, ValueError), match=complaint):
        follow(f"??? note\n\n    ```console\n    $ {line}\n    ```\n")


def test_a_program_is_run_and_a_fragment_is_not(follow):
    follow("```python\nfragment()\n```")
    with pytest.raises(AttributeError, match="fly"):
        follow("```python\nimport mcrl\n\nmcrl.fly()\n```")
