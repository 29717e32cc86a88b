"""Other people's Pythons: ones with no `mcrl`, and older ones with older libraries."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib.metadata import distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from sitebuild import ROOT
from sitebuild.cache import cached_folder

PINS = ROOT / "scripts/constraints.txt"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
OLDEST = PROJECT["requires-python"].removeprefix(">=")
OLDEST_PYTHON = os.environ.get("OLDEST_PYTHON", f"python{OLDEST}")


def pinned():
    return [line for line in PINS.read_text().splitlines() if not line.startswith("#")]


def name_of(requirement):
    return canonicalize_name(Requirement(requirement).name)


def admits(python):
    """Whether each installed library supports that Python, by name."""
    return {
        canonicalize_name(each.name): python
        in SpecifierSet(each.metadata.get("Requires-Python", ""))
        for each in distributions()
    }


def succeed(*command):
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    needs = f"Old libraries need the network, and Python {OLDEST} on PATH or in OLDEST_PYTHON."
    if not shutil.which(command[0]):
        give_up(needs)
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        give_up(f"{needs}\n{done.stderr}")


def download(name, versions):
    """A folder of libraries for the oldest Python, at our pins where it and `versions` allow."""

    def install(folder):
        chosen, suits = {name_of(line) for line in versions if "==" in line}, admits(OLDEST)
        pins = [pin for pin in pinned() if name_of(pin) not in chosen and suits.get(name_of(pin))]
        (folder / "pins.txt").write_text("\n".join(pins))
        pip = [sys.executable, "-m", "pip", "--python", OLDEST_PYTHON, "install", "--no-compile"]
        options = ["--only-binary=:all:", "--target", folder, "--constraint", folder / "pins.txt"]
        succeed(*pip, *options, *versions)

    succeed(OLDEST_PYTHON, "-c", f"import sys; assert sys.version.startswith('{OLDEST}.')")
    return cached_folder(name, [PINS], install, key=" ".join([OLDEST, *versions]))


class Elsewhere:
    """A new environment that has our libraries but not `mcrl`, and an empty folder.

    With `older_libraries`, it has those, and the oldest Python that the package admits.
    """

    def __init__(self, folder, older_libraries=None):
        self.home, self.folder = folder / "venv", folder / "empty"
        self.folder.mkdir()
        python, libraries = sys.executable, Path(sysconfig.get_path("purelib"))
        if older_libraries:
            needed = [*PROJECT["dependencies"], "ipykernel", "nbclient", "pip"]
            python, libraries = OLDEST_PYTHON, download("oldest-python", needed)
        subprocess.run([python, "-m", "venv", "--without-pip", self.home], check=True)
        (packages,) = self.home.glob("lib/*/site-packages")
        for entry in libraries.iterdir():
            if "mcrl" not in entry.name:
                (packages / entry.name).symlink_to(entry)
        self.variables = os.environ | {
            "PYTHONPATH": str(older_libraries or ""),
            "PATH": f"{self.home / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "PIP_NO_INDEX": "1",
        }

    def run(self, command, *arguments):
        done = subprocess.run(
            [self.home / "bin" / command, *arguments],
            cwd=self.folder,
            env=self.variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr[-4000:]
        return done.stdout
