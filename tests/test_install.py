"""The wheel, the oldest Python and libraries that it admits, and what scripts/run accepts."""

import os
import shutil
import subprocess
import zipfile
from importlib.metadata import PathDistribution

import pytest
from environments import Elsewhere, admits, download, name_of, pinned
from packaging.requirements import Requirement
from PIL import Image
from sitebuild import ROOT
from sitebuild.wheel import wheel

import mcrl

SUPPORTED = ["3.15.0", "3.15.1", "3.15.10"]
TOUR = """
import sys, mcrl, numpy, PIL
from mcrl.cli import compare, evaluate, play, train

assert numpy.__file__.startswith(sys.argv[1]) and PIL.__file__.startswith(sys.argv[1])
for command, line in [
    (train, "dqn --seeds 5 --steps 1200 --bonus count --out run"),
    (evaluate, "run"),
    (play, "run --gif drive.gif"),
    (compare, "q-learning sarsa --seeds 2 --episodes 2 --out compared"),
]:
    assert not command.main(line.split()), line
"""


@pytest.fixture
def package():
    folders = zipfile.Path(wheel()).iterdir()
    return PathDistribution(next(each for each in folders if each.name.endswith(".dist-info")))


def test_the_wheel_holds_every_file_of_the_package():
    files = [path for path in (ROOT / "mcrl").rglob("*.*") if path.suffix != ".pyc"]
    held = {name for name in zipfile.ZipFile(wheel()).namelist() if name.startswith("mcrl/")}
    assert held == {path.relative_to(ROOT).as_posix() for path in files}


def test_the_package_alone_needs_none_of_the_sites_tools(package):
    required = [Requirement(line) for line in package.requires]
    site = {r.name for r in required if r.marker and r.marker.evaluate({"extra": "site"})}
    assert "mkdocs" in site
    assert not site & {r.name for r in required if not r.marker}


def test_the_installed_commands_work_with_the_oldest_libraries_admitted(package, tmp_path):
    light = [line for line in package.requires if ";" not in line and "torch" not in line]
    assert all(">=" in line for line in light)
    oldest = download("oldest-libraries", [line.replace(">=", "==") for line in light])
    elsewhere = Elsewhere(tmp_path, oldest)
    elsewhere.run("python", "-m", "pip", "install", "--no-compile", wheel())
    installed = {path.name for path in elsewhere.home.glob("bin/mountaincar-*")}
    assert installed == {f"mountaincar-{name}" for name in ("train", "eval", "play", "compare")}

    elsewhere.run("python", "-c", TOUR, oldest)
    assert Image.open(elsewhere.folder / "drive.gif").n_frames > 10
    assert mcrl.load(elsewhere.folder / "run").recipe.method == "dqn"


@pytest.mark.parametrize("python", SUPPORTED)
def test_no_pin_refuses_a_supported_python(python):
    suits = admits(python)
    assert len(pinned()) > 100
    assert [pin for pin in pinned() if not suits[name_of(pin)]] == []


@pytest.fixture
def first_use(tmp_path):
    """What a copy of scripts/run says on a machine. Its Python stops when asked for a venv."""
    (tmp_path / "scripts").mkdir()
    for name in ("scripts/run", "scripts/constraints.txt", "pyproject.toml", ".python-version"):
        shutil.copy(ROOT / name, tmp_path / name)

    def first_use(machine, index=""):
        python = tmp_path / "python"
        python.write_text(f'#!/bin/sh\n[ "$1" = -c ] && echo "{machine}"\n')
        python.chmod(0o755)
        variables = os.environ | {"PYTHON": str(python), "PIP_EXTRA_INDEX_URL": index}
        command = [tmp_path / "scripts/run", "true"]
        return subprocess.run(command, env=variables, capture_output=True, text=True).stderr

    return first_use


@pytest.mark.parametrize(
    ("machine", "named"),
    [
        ("3.9.6 Darwin arm64 15.1", "is 3.9.6"),
        ("3.14.8 Linux x86_64 ", "is 3.14.8"),
        ("3.16.0 Linux aarch64 ", "is 3.16.0"),
        ("3.15.1 Darwin x86_64 14.5", "Intel Macs"),
        ("3.15.1 Darwin arm64 13.6", "macOS 14"),
    ],
)
def test_a_machine_that_the_pins_do_not_suit_is_told_in_one_line(first_use, machine, named):
    (line,) = first_use(machine).splitlines()
    assert named in line


@pytest.mark.parametrize("python", SUPPORTED)
def test_a_supported_python_is_accepted(first_use, python):
    assert first_use(f"{python} Darwin arm64 26.0").startswith("Making .venv")


def test_an_environment_of_an_older_python_is_made_again(first_use, tmp_path):
    (tmp_path / ".venv/lib/python3.11").mkdir(parents=True)
    (tmp_path / ".venv/installed-pins").write_text("older pins")
    assert first_use("3.15.1 Darwin arm64 26.0").startswith("Making .venv")


def test_cuda_is_mentioned_only_where_it_would_be_pulled(first_use):
    linux, cpu = "3.15.1 Linux x86_64 ", "https://download.pytorch.org/whl/cpu"
    assert "GB of CUDA" in first_use(linux)
    assert "CUDA" not in first_use(linux, index=cpu) + first_use("3.15.1 Darwin arm64 15.1")
