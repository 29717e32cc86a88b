"""What <run-explorer> shows, against runs that are trained here."""

import json
import re

import numpy as np
import pytest
from figures.engine.drawings import Output
from figures.explorer.axes import Axis
from figures.explorer.explorers import Explorer, Switch, Take
from figures.explorer.views import POLICY, SCORE, VISITS, Chart, Map, Points, Slice, palette
from playwright.sync_api import expect

import mcrl
from mcrl.evaluation import STARTS, play
from mcrl.study.jobs import Job
from mcrl.worlds import CONTINUOUS_CAR

STATES = [(-0.5, 0.0), (0.2, 0.0), (-0.5, 0.04)]
TILES = Job(
    "tiles", "tile-coding-q", {"episodes": 80, "shaping": "energy", "snapshots": 2}, [3, 4, 5]
)
SEARCH = {"episodes": 32, "candidates": 8, "elites": 2, "starts": 1, "output_scale": 1.0}
CEM = Job("cem", "cem", SEARCH | {"env": CONTINUOUS_CAR, "snapshots": 2}, range(3))
VALUES, POTENTIALS = (-60, 0), (-40, 40)
PIXELS = "(canvas) => [...canvas.getContext('2d').getImageData(0, 0, 40, 40).data]"


def more(run):
    """Numbers that say which seed, snapshot and state they belong to."""
    row, snapshot, state = np.indices((3, 3, len(STATES)))
    tilt = (1 + row + 3 * snapshot + 9 * state)[..., None]
    curves = {"q": tilt * np.linspace(0, 1, 5), "choice": state / 2 - 0.5}
    return curves | {"x": row + state, "y": snapshot + state}


TINY = Explorer(
    "dqn",
    "car/dqn.md",
    {"method": Switch("Method", {"tiles": "Tiles", "cem": "CEM"})},
    [Take(TILES, marker=(0.25, "aid on")), Take(CEM, {"method": "cem"})],
    {
        "score": SCORE,
        "value": Map("Value", "value_map", VALUES, absent="No values."),
        "policy": POLICY,
        "visits": VISITS,
        "potential": Map("Potential", "potential_map", POTENTIALS),
        "error": Chart("Error", {"td_error": "error", "epsilon": "ε"}),
        "slice": Slice("Slice", {"q": "q"}, Axis("Force", (-1, 1)), ("choice", "choice")),
        "dots": Points("Dots", {"all": ("x", "y")}, Axis("x", (0, 4)), Axis("y", (0, 4))),
    },
    more=more,
    states=STATES,
    still=("none", "None"),
)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The runs, and the files that the explorer makes of them."""
    folder, runs = tmp_path_factory.mktemp("results"), {}
    for job in TINY.jobs:
        runs[job.name.partition("_")[0]] = run = job.train()
        (folder / f"{job.name}.npz").write_bytes(job.summarize(run))
    TINY.draw(out := Output(TINY.jobs, folder))
    return runs, out.files


@pytest.fixture
def visit(page, site_url, recorded):
    """Opens the DQN chapter with those files in place of its own."""

    def serve(route):
        route.fulfill(body=recorded[1][route.request.url.partition("assets/")[2]])

    def visit(query):
        page.goto(f"{site_url}car/dqn/?{query}")
        expect(page.locator(".explorer-current")).to_be_visible()
        return page.locator(".explorer-current")

    page.route("**/assets/data/explorers/**", serve)
    return visit


def points(path):
    """A path's points, as shares of the way across and up. Its first is written twice."""
    numbers = np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", path.get_attribute("d")), float)
    return [0, 1] + [1, -1] * numbers.reshape(-1, 2)[1:]


def assert_painted(canvas, values, view, within):
    """Each cell has the colour of its value, to within so many of the palette's steps."""
    pixels = np.reshape(canvas.evaluate(PIXELS), (40, 40, 4))[::-1].swapaxes(0, 1).reshape(-1, 4)
    colours, blank = palette(view.colours).astype(float), np.isnan(values)
    assert not pixels[blank].any()
    # A canvas keeps a faint colour only roughly, so compare what reaches the eye.
    seen, offered = (each * each[:, 3:] / 255 for each in (pixels[~blank], colours))
    steps = abs(seen[:, None] - offered).sum(axis=-1).argmin(axis=1)
    expected = np.interp(values[~blank], view.limits, (0, len(colours) - 1))
    assert abs(steps - expected).max() <= within


@pytest.mark.parametrize(
    ("method", "seed", "rank", "snapshot"),
    [("tiles", "best", 2, 2), ("tiles", "worst", 0, 1), ("cem", "typical", 1, 1)],
)
def test_it_shows_the_runs_own_drive_scores_and_maps(visit, recorded, method, seed, rank, snapshot):
    run = recorded[0][method]
    lane = visit(f"method={method}&seed={seed}&at={snapshot}")
    row, car = np.argsort(run.score.seed_returns, kind="stable")[rank], run.task.car
    expect(lane.locator(".explorer-name")).to_contain_text(f"seed {run.recipe.seeds[row]},")

    agent = run.agent_at(snapshot)
    drive = play(lambda obs: agent.act(obs, greedy=True), run.task, STARTS[:1], 3, keep_paths=True)
    steps, outcome = drive.steps[row, 0], lane.locator(".explorer-outcome").inner_text()
    assert outcome.startswith(f"{'Flag' if drive.successes[row, 0] else 'No flag'} in {steps} ")
    if car.continuous:
        earned = float(outcome.split()[-1].replace("−", "-"))
        assert earned == pytest.approx(drive.returns[row, 0], abs=0.051)
    route = [-1.2, -0.07] + [1.8, 0.14] * points(lane.locator(".explorer-route").first)
    np.testing.assert_allclose(route, drive.paths[row, 0, : steps + 1], atol=3e-4)

    low, high = json.loads(recorded[1]["data/explorers/dqn.json"])["views"][car.id]["score"]["up"][
        "range"
    ]
    scores = [
        low + (high - low) * points(each)[snapshot, 1]
        for each in lane.locator("path.explorer-other").all()
    ]
    np.testing.assert_allclose(
        scores, mcrl.evaluate(run, snapshot=snapshot).seed_returns, atol=1e-3
    )
    marked = points(lane.locator(".explorer-chart .car-head"))[0]
    assert marked == pytest.approx([snapshot / 2, (scores[row] - low) / (high - low)])

    (values, actions), canvases = run.maps_at(snapshot), lane.locator("canvas")
    if values is None:
        expect(lane.locator(".explorer-blank")).to_have_text("No values.")
    else:
        assert_painted(canvases.first, values[row], TINY.views["value"], within=1.5)
    assert_painted(canvases.nth(-2), actions[row] - (0.0 if car.continuous else 1.0), POLICY, 1.5)
    visits = np.ma.log2(run.history.visits_at[snapshot, row]).filled(np.nan)
    assert_painted(canvases.last, visits, VISITS, within=1.8)


def test_it_shows_the_aid_the_diagnostics_and_a_marker(visit, recorded):
    run, lane = recorded[0]["tiles"], visit("views=error,potential")
    row = run.score.median_row
    assert_painted(
        lane.locator("canvas").first, run.history.aid_at[-1, row], TINY.views["potential"], 1.5
    )
    chart = lane.locator(".explorer-slot").first
    shown = float(chart.locator(".explorer-hint").inner_text())
    assert shown == pytest.approx(np.nanmean(run.diagnostics["td_error"][row, -4:]), rel=0.01)
    expect(chart.locator(".explorer-legend > span")).to_have_text(["error", "ε", "aid on"])
    assert points(chart.locator("path.explorer-marker"))[:, 0].tolist() == [0.25, 0.25]


def test_a_state_is_picked_on_the_map_by_pointer_or_keys(visit, recorded):
    lane, row = visit("views=slice,value,dots&at=1"), recorded[0]["tiles"].score.median_row
    curves, plane = (
        lane.locator(".explorer-slot").first,
        lane.locator(".explorer-map .car-area").first,
    )

    def expect_state(state):
        expect(curves.locator(".explorer-hint")).to_contain_text(f"velocity {STATES[state][1]:.3f}")
        low, high = (
            float(each.replace("−", "-"))
            for each in curves.locator(".car-y-ticks span").all_inner_texts()
        )
        top = low + (high - low) * points(curves.locator("path.explorer-line-0"))[-1, 1]
        assert top == pytest.approx(4 + row + 9 * state, abs=0.1)
        assert points(curves.locator("path.explorer-choice"))[0, 0] == 0.25 + state / 4

    expect_state(0)
    plane.click(position={"x": 0.4 * plane.bounding_box()["width"], "y": 10})
    expect_state(2)
    plane.press("ArrowRight")
    expect_state(1)
    lane.page.wait_for_url(re.compile("state=1"))
    dots = points(lane.locator("path.explorer-dots-0"))[::2]
    assert (4 * dots).tolist() == [[row + each, 1 + each] for each in range(3)]
