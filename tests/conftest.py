"""Shared by every test: repeatable property tests, and one small finished run."""

import gc

import pytest
from hypothesis import settings

import mcrl

settings.register_profile("repeatable", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("repeatable")


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that PyTorch and the rest have imported


@pytest.fixture(scope="session")
def grid_run():
    """Three seeds of Q-learning that have solved the gridworld. Do not change it."""
    return mcrl.train("q-learning", "mcrl/GridWorld-v0", seeds=[3, 5, 8], episodes=100, alpha=0.5)
