"""What counts in a reader's own code, from a file or from a notebook's cell."""

import importlib
import sys
import threading
import uuid

import pytest

from mcrl.study.fingerprints import Fingerprint

SOURCE = '''
"""A module."""
import warnings
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy import sin as wave

RATE, UNUSED, TABLE = 0.5, 1, np.arange(3)
COMPLAINT = "It is negative."

@dataclass
class Base:
    size: int = 4

    def __call__(self):
        return self.size + 1

    @property
    def twice(self):
        return 2 * self.size

class Part(Base):
    floor = -1

@cache
def helper(x, power=2):
    return x**power

def scaler(by):
    return lambda x: x * by

def unused():
    return 1

SCALE, CUBE, PART = scaler(10), partial(helper, power=3), Part(7)
FIRST, SECOND = (lambda: 11), (lambda: 12)

def root(x: float):
    """A function."""
    if x < 0:
        cause = f"{x} is too small"
        raise ValueError(cause + COMPLAINT)
    assert x < 100, "too large"
    x = x + 0
    warnings.warn(f"Mind {x}")
    print("Halving", helper(4))
    return x / 2 + RATE + TABLE + wave(x) + SCALE(x) + CUBE(x) + PART() + FIRST()  # a comment
'''
HARMLESS = [
    ("A module.", "Other words."),
    ('    """A function."""\n', ""),
    ("# a comment", ""),
    ("x / 2", "(x/2)"),
    ("x: float", "x: int"),
    ("x = x + 0", "x: float = x + 0"),
    ("0.5, 1,", "0.5, 2,"),
    ("    return 1\n", "    return 2\n"),
    ("It is negative.", "No."),
    ("{x} is too small", "Too little: {x}"),
    ("too large", "huge"),
    ("Mind {x}", "Beware of {x}!"),
    ("Halving", "Dividing"),
]
HARMFUL = [
    ("x / 2", "x // 2"),
    ("x / 2", "x / 2.0"),
    ("x < 0", "x < 1"),
    ("0.5, 1,", "0.6, 1,"),
    ("arange(3)", "arange(4)"),
    ("sin as", "cos as"),
    ("power=2", "power=4"),
    ("power=3", "power=4"),
    ("scaler(10)", "scaler(20)"),
    ("size: int = 4", "size: int = 5"),
    ("size + 1", "size + 2"),
    ("2 * self", "3 * self"),
    ("floor = -1", "floor = -2"),
    ("Part(7)", "Part(8)"),
    ("helper(4)", "helper(5)"),
    ("FIRST, SECOND =", "SECOND, FIRST ="),
]


@pytest.fixture
def from_file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def load(source):
        names.append(f"own_{uuid.uuid4().hex}")
        (tmp_path / f"{names[-1]}.py").write_text(source)
        importlib.invalidate_caches()
        return importlib.import_module(names[-1])

    yield load
    for name in names:
        del sys.modules[name]


def from_cell(source):
    scope = {"__name__": "__main__"}
    exec(source, scope)
    return scope["root"]


def digest(root):
    return Fingerprint(root).digest


@pytest.mark.parametrize(("old", "new"), HARMLESS + HARMFUL)
def test_only_behaviour_counts(from_file, old, new):
    assert old in SOURCE
    before, after = (digest(from_file(each).root) for each in (SOURCE, SOURCE.replace(old, new)))
    assert (before != after) == ((old, new) in HARMFUL)


@pytest.mark.parametrize(("old", "new"), HARMFUL)
def test_a_cell_run_again_is_the_same_only_if_unchanged(old, new):
    assert digest(from_cell(SOURCE)) == digest(from_cell(SOURCE))
    assert digest(from_cell(SOURCE)) != digest(from_cell(SOURCE.replace(old, new)))


@pytest.mark.parametrize(("old", "new"), HARMFUL)
def test_code_loaded_before_an_edit_is_not_taken_for_the_edited(from_file, tmp_path, old, new):
    loaded, edited = from_file(SOURCE), SOURCE.replace(old, new)
    (tmp_path / f"{loaded.__name__}.py").write_text(edited)
    assert digest(loaded.root) != digest(from_file(edited).root)


@pytest.mark.parametrize(
    "user",
    [
        "import helpers\ndef root(): return helpers.rate()",
        "def root():\n import helpers\n return helpers.rate()",
        "def root():\n from helpers import rate\n return rate()",
    ],
)
def test_another_module_counts_however_it_is_imported(from_file, user):
    helpers = from_file("RATE = 1\ndef rate(): return RATE")
    root = from_file(user.replace("helpers", helpers.__name__)).root
    before, helpers.RATE = digest(root), 2
    assert digest(root) != before


def test_what_cannot_be_described_is_never_the_same():
    lock = threading.Lock()
    assert digest(lock) != digest(lock)
