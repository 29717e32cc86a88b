"""What the page's Python does with a reader's program, tried here in an ordinary Python."""

import json
import sys
from collections import defaultdict

import numpy as np
import pytest
from in_page.jobs import perform

import mcrl
from mcrl.statistics import average

GRID = {"env": "mcrl/GridWorld-v0", "env_options": {"map": "S..\n.PG"}}
DICE_THROWER = """
import mcrl
class Mine(mcrl.SimpleAgent):
    def act(self, obs, greedy=False):
        return self.rng.integers(4)
    def observe(self, step):
        pass
"""


def run(source):
    """The verdict, and what was sent before it, by kind."""
    sent = defaultdict(list)

    def post(message):
        kind, content = json.loads(message)
        sent[kind].append(content)

    return json.loads(perform(json.dumps({"kind": "program", "source": source}), post)), sent


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("input('Name?')", "cannot wait for you to type"),
        ("raise SystemExit", "called exit()"),
        ("import no_such_library", "For PyTorch"),
        ("f = lambda: f(); f()", "keeps calling itself"),
        ("[0] * 2**59", "more memory"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("mcrl.train('sarsa', alpha=-1)", "alpha"),
        ("if", "SyntaxError"),
    ],
)
def test_an_error_is_explained_with_its_line(line, words):
    verdict, _ = run(f"import mcrl\n{line}")
    assert verdict["line"] == 2
    assert words in f"{verdict['message']} {verdict['advice']}"


def test_a_long_printout_keeps_its_start_and_its_end():
    verdict, sent = run("for number in range(50_000): print(number)\nprint('x' * 10**6, 'end')")
    printed = "".join(sent["printed"])
    assert verdict is None
    assert printed.startswith("0\n1\n") and printed.endswith("xx end\n")
    assert "characters are left out" in printed
    assert len(printed) < 15_000 and len(sent["printed"]) < 2500


def test_one_run_cannot_spoil_the_next():
    def looks():
        modules = np.array, json.dumps, mcrl.train, sys.stdout, sys.modules["__main__"]
        return *modules, len, sys.getrecursionlimit(), np.geterr(), dict(vars(mcrl.SimpleAgent))

    before = looks()
    verdict, _ = run(
        "import builtins, json, sys, numpy, mcrl\n"
        "numpy.seterr(all='raise'); sys.setrecursionlimit(5000); del mcrl.train\n"
        "mcrl.SimpleAgent.value = mcrl.SimpleAgent.extra = builtins.extra = None\n"
        "numpy.array = json.dumps = sys.stdout = builtins.len = None"
    )
    assert verdict is None
    assert looks() == before
    assert "NameError" in run("extra")[0]["message"]


def test_watching_changes_nothing_and_shows_the_runs_own_record():
    program = f"{DICE_THROWER}run = mcrl.train(Mine, episodes=30, **{GRID})"
    _, sent = run(program)
    unwatched = {}
    exec(program, unwatched)
    history, last = unwatched["run"].history, sent["frame"][-1]
    assert len(sent["frame"]) > 1
    assert last["curve"] == [[n + 1, each] for n, each in enumerate(history.episodes["return"])]
    assert last["maps"]["visits"] == history.visits[0].tolist()
    assert sent["score"][0]["score"] == pytest.approx(unwatched["run"].score.mean_return)


@pytest.mark.parametrize("seeds", [4, 9])
def test_seeds_are_averaged_as_in_the_book_and_rivals_get_the_same_terms(seeds):
    terms = GRID | {"env_options": {"slip": 0.4}, "seeds": seeds, "episodes": 30}
    _, sent = run(f"import mcrl\nmcrl.train('sarsa', **{terms})")
    returns = mcrl.train("sarsa", **terms).score.seed_returns
    assert len(set(returns)) > 1
    rivals = {each["label"]: each["score"] for each in sent["rivals"][0]}
    assert rivals.keys() == {"Q-learning", "SARSA"}
    assert [sent["score"][0]["score"], rivals["SARSA"]] == pytest.approx(
        [average(returns)] * 2, 1e-4
    )


@pytest.mark.parametrize(
    ("value", "name", "shown"),
    [
        ("{0: 1}[obs]", "values", [1, *[None] * 5]),
        ("typo", "fault", "NameError: name 'typo' is not defined"),
    ],
)
def test_a_map_that_cannot_be_drawn_does_not_end_the_training(value, name, shown):
    verdict, sent = run(
        f"{DICE_THROWER}    def value(self, obs): return {value}\n"
        f"mcrl.train(Mine, episodes=5, **{GRID})"
    )
    assert verdict is None and sent["score"]
    assert sent["frame"][-1]["maps"][name] == shown


def test_only_a_score_on_the_test_starts_is_placed():
    call = "import mcrl\nmcrl.evaluate(lambda obs: 2 * int(obs[1] >= 0), env='MountainCar-v0'{})"
    assert not run(call.format(", starts=[1001]"))[1]["score"]
    (placed,) = run(call.format(""))[1]["score"]
    assert -125 < placed["score"] < placed["optimum"]
    assert placed["path"][-1][0] >= 0.5
