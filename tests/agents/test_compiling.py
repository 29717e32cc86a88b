"""`compile=True` runs the same update, as one graph."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from probes import CONTINUOUS_CAR, tiny_run
from torch._dynamo.utils import counters
from torch.torch_version import TorchVersion

ONE_UPDATE = {"steps": 13, "warmup": 12, "update_every": 12}
ONE_ROLLOUT = {"steps": 18, "rollout": 8}
# Building C++ is slow, so the largest graph of each family is built, and the others only traced.
TO_C = ("dueling-dqn", "sac", "reinforce", "ppo")


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("dqn", ONE_UPDATE),
        ("dueling-dqn", ONE_UPDATE | {"prioritized": True}),  # which is also Double DQN
        ("ddpg", ONE_UPDATE),
        ("td3", ONE_UPDATE | {"actor_delay": 1}),
        ("sac", ONE_UPDATE),
        ("reinforce", {"episodes": 4, "shaping": "energy"}),
        ("a2c", ONE_ROLLOUT),
        ("ppo", ONE_ROLLOUT | {"env": CONTINUOUS_CAR, "minibatches": 1}),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_compiled_update_agrees_with_a_plain_one(method, options):
    counters.clear()
    with torch.compiler.set_stance(force_backend=None if method in TO_C else "aot_eager"):
        plain, compiled = (tiny_run(method, compile=flag, **options) for flag in (False, True))
    assert counters["stats"]["unique_graphs"] == 1
    assert not counters["graph_break"]
    assert compiled.recipe == plain.recipe
    for name, kept in plain.snapshots.items():
        moved = np.abs(kept[-1] - kept[0]).max()
        assert moved > 0
        np.testing.assert_allclose(compiled.snapshots[name], kept, atol=0.01 * moved + 1e-7)
    for name, points in plain.diagnostics.items():
        np.testing.assert_allclose(compiled.diagnostics[name], points, rtol=1e-3, atol=1e-5)


def test_asking_without_a_compiler_gets_a_sentence():
    code = "import mcrl; mcrl.train('dqn', steps=1); mcrl.train('dqn', steps=1, compile=True)"
    bare = os.environ | {"CXX": "no-such-compiler"}
    result = subprocess.run([sys.executable, "-c", code], env=bare, capture_output=True, text=True)
    assert result.stderr.splitlines()[-1].startswith("ValueError: Compiling needs a C++ compiler")


def test_an_old_pytorch_gets_a_sentence(monkeypatch):
    monkeypatch.setattr("torch.__version__", TorchVersion("2.9.1+cpu"))
    with pytest.raises(ValueError, match=r"needs PyTorch 2\.11 or later, and this is 2\.9"):
        tiny_run("dqn", compile=True)
