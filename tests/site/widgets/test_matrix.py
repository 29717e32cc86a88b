"""<study-matrix>, used as a reader would, against the study's saved results."""

import json
import shlex
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from figures.cell_measures import RACE_STARTS
from figures.cell_numbers import numbers_of
from figures.cells import MATRIX, cell
from figures.engine.results import read_summary
from figures.results.reading import cells_on, score_of, seeds_that_found, seeds_that_solved
from playwright.sync_api import expect

from mcrl.cli.common import seed_list
from mcrl.cli.train_flags import read_flags
from mcrl.evaluation import STARTS
from mcrl.plans import plan
from mcrl.plots.style import number
from mcrl.worlds import CAR, CONTINUOUS_CAR

ASSETS = Path(__file__).parents[3] / "docs" / "assets"
CAR_LABELS = {CAR: "Discrete car", CONTINUOUS_CAR: "Continuous car"}
# For each cell alone and each start: what its line says one step before the end, and at the end.
RACE_EACH = """async (widget, names) => {
    const find = (selector) => widget.querySelector(selector);
    const all = (selector) => widget.querySelectorAll(selector);
    const fielded = async (count) => {
        while (all(".study-racer").length !== count) await new Promise(setTimeout);
    };
    const set = (control, value, event) => {
        control.value = value;
        control.dispatchEvent(new Event(event));
    };
    const [slider, starts] = [find("[aria-label=Step]"), find("[aria-label=Start]")];
    widget.style.display = "none";  // Painting hundreds of races would take most of the time.
    const finishes = {};
    for (const name of names) {
        for (const racing of all(".study-cell[aria-pressed=true]")) racing.click();
        await fielded(0);
        find(`[value="${name}"]`).click();
        await fielded(1);
        finishes[name] = [...starts.options].map(({ value }) => {
            set(starts, value, "change");
            const [before, after] = [slider.max - 1, slider.max].map((step) => {
                set(slider, step, "input");
                return find(".study-outcome").textContent.split(",")[0];
            });
            return [Number(slider.max), before, after];
        });
    }
    return finishes;
}"""


def saved(job):
    return read_summary(job, ASSETS / "results")


def details_of(job):
    return json.loads((ASSETS / "data" / "cells" / f"{job.name}.json").read_text("utf-8"))


def cell_button(widget, name):
    return widget.locator(f'.study-cell[value="{name}"]')


def start_racing(widget):
    widget.get_by_role("button", name="Race").press("Enter")
    expect(widget.locator(".study-racer").first).to_be_visible()


@pytest.mark.parametrize("env", CAR_LABELS)
def test_each_racer_finishes_on_the_step_that_evaluation_recorded(visit_results, env):
    widget = visit_results()
    widget.get_by_label("Car", exact=True).select_option(label=CAR_LABELS[env])
    start_racing(widget)
    finishes = widget.evaluate(RACE_EACH, [job.name for job in cells_on(env)])
    for job in cells_on(env):
        score = saved(job).score
        raced = score.median_row, np.searchsorted(score.starts, RACE_STARTS)
        assert finishes[job.name] == [
            [steps, "", f"{'flag' if arrived else 'no flag'} in {steps} steps"]
            for steps, arrived in zip(score.steps[raced], score.successes[raced], strict=True)
        ], job.name


def test_each_command_parses_to_its_cells_recipe():
    for job in MATRIX:
        program, *arguments = shlex.split(details_of(job)["command"])
        assert program == "mountaincar-train"
        method, flags, keywords = read_flags(arguments)
        recipe = plan(method, seeds=seed_list(flags.seeds), **keywords).recipe
        assert replace(recipe, snapshots=job.plan.recipe.snapshots) == job.plan.recipe, job.name


def test_the_grid_shows_each_measure_of_every_cell(visit_results):
    widget, summaries = visit_results(), [saved(job) for job in cells_on(CAR)]
    for measure, read in {
        "Found the flag": lambda summary: f"{seeds_that_found(summary)}/20",
        "Solved": lambda summary: f"{seeds_that_solved(summary)}/20",
    }.items():
        widget.get_by_label("Cells show").select_option(label=measure)
        assert widget.locator(".study-cell").all_inner_texts() == list(map(read, summaries))
    widget.get_by_label("Cells show").select_option(label="Final return")
    texts = widget.locator(".study-cell").all_text_contents()
    shown = [float(text.replace("−", "-")) for text in texts]
    assert shown == pytest.approx(list(map(score_of, summaries)), abs=0.501)


def test_the_keyboard_picks_a_cell_which_is_fetched_only_then(visit_results):
    widget = visit_results(permissions=["clipboard-read", "clipboard-write"])
    page, fetched = widget.page, []
    page.on("request", lambda request: fetched.append(request.url.rpartition("/cells/")[2]))
    widget.get_by_role("button", name="Race").focus()
    page.keyboard.press("Tab")
    expect(cell_button(widget, "dqn_none")).to_be_focused()
    # The last move is up from DQN, over the two SARSAs, which cannot use persistent noise.
    for key in ["ArrowRight"] * 6 + ["ArrowUp", "Enter"]:
        page.keyboard.press(key)
    expect(widget.locator(".study-title")).to_have_text("Tiles, Q + persistent")
    assert [name for name in fetched if name.endswith(".json")] == ["tile-coding-q_persistent.json"]

    returns = saved(cell("tile-coding-q", "persistent")).score.seed_returns
    dots = widget.get_by_role("img", name="Each seed's greedy return").get_attribute("aria-label")
    shown = [float(text.replace("−", "-")) for text in dots.partition(": ")[2].split(", ")]
    assert shown == pytest.approx(returns, abs=0.06)
    expect(widget.locator(".study-curve:not(.study-median)")).to_have_count(len(returns))
    expect(widget.locator("canvas")).to_have_count(3)

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(widget.get_by_role("button", name="Copied")).to_be_focused()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "mountaincar-train tile-coding-q --noise persistent --seeds 20"


def test_the_policy_map_has_position_across_and_velocity_up(visit_results):
    policy = visit_results().locator("canvas").last
    pixels = policy.evaluate("map => [...map.getContext('2d').getImageData(0, 0, 40, 40).data]")
    red, _, blue, _ = np.reshape(pixels, (40, 40, 4)).T
    actions = saved(cell("dqn")).actions.reshape(40, 40)
    np.testing.assert_array_equal(np.sign(blue - red)[:, ::-1], actions - 1.0)


def test_a_race_plays_pauses_and_holds_six_on_a_phone(visit_results, phone, serious_axe_findings):
    widget = visit_results(**phone, color_scheme="dark")
    start_racing(widget)
    for name in ("a2c_energy", "cem_none", "sarsa_count"):
        cell_button(widget, name).tap()
    expect(widget.locator(".study-racer")).to_have_count(6)
    expect(cell_button(widget, "sarsa_count")).to_have_attribute("aria-pressed", "false")
    expect(widget.get_by_role("alert").last).to_contain_text("places are taken")

    widget.get_by_role("button", name="Play").tap()
    expect(widget.locator(".study-step")).not_to_have_text("step 0")
    widget.get_by_role("button", name="Pause").tap()
    expect(widget.get_by_role("button", name="Play")).to_be_visible()
    assert widget.page.evaluate("document.documentElement.scrollWidth") == 360
    assert serious_axe_findings(widget.page, "study-matrix") == []


def test_with_reduced_motion_the_race_goes_straight_to_its_end(visit_results):
    widget = visit_results(reduced_motion="reduce")
    start_racing(widget)
    widget.get_by_role("button", name="Play").click()
    assert all(" steps" in text for text in widget.locator(".study-outcome").all_text_contents())
    expect(widget.get_by_role("button", name="Again")).to_be_visible()


def test_a_cell_that_fails_to_load_says_so_and_can_be_retried(visit_results):
    widget, job = visit_results(), cell("cem")
    widget.page.route("**/cem_none.json", lambda route: route.fulfill(body="cut sh"), times=1)
    cell_button(widget, job.name).click()
    expect(widget.get_by_role("status")).to_contain_text("CEM could not be loaded")
    cell_button(widget, job.name).click()
    expect(widget.get_by_role("status")).to_contain_text(f"IQM {number(score_of(saved(job)))}")
    expect(widget).to_contain_text("This method learns no values.")


def test_a_reload_brings_back_everything_that_was_picked(visit_results):
    widget = visit_results()
    widget.get_by_label("Car", exact=True).select_option("continuous")
    widget.get_by_label("Cells show").select_option("found")
    cell_button(widget, "td3_count").click()
    start_racing(widget)
    for name in ("ddpg_none", "sac_energy"):
        cell_button(widget, name).click()
    widget.get_by_label("Start", exact=True).select_option(index=2)
    racers = "sac_none,,cem-continuous_none,ddpg_none"
    query = f"?car=continuous&show=found&mode=race&cell=td3_count&racers={racers}&start=3"
    widget.page.wait_for_function("(query) => location.search === query", arg=query)
    expect(widget.locator(".study-racer")).to_have_count(3)
    before = widget.text_content()
    widget.page.reload()
    expect(widget).to_have_text(before)
    widget.get_by_role("button", name="Look inside").click()
    expect(widget.locator(".study-title")).to_have_text("TD3 + count")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("cell=<b>x</b>", "the discrete car has no cell “<b>x</b>”"),
        ("mode=race&racers=sac_none", "the discrete car has no cell “sac_none”"),
        ("racers=,,,,,,dqn_none", "at most 6 racers"),
        ("car=constructor", "car must be one of discrete, continuous"),
        ("start=0", "start must be one of 1, 2"),
    ],
)
def test_a_damaged_address_gives_the_defaults_and_the_cause(visit_results, query, cause):
    widget = visit_results(query)
    expect(widget.get_by_role("alert")).to_contain_text(cause)
    expect(widget.locator(".study-title")).to_have_text("DQN")


def test_the_home_pages_invitation_opens_the_race(page, site_url):
    page.goto(site_url)
    page.get_by_role("link", name="race them yourself").click()
    expect(page.locator(".study-racer").first).to_be_visible()


def test_a_racer_that_belies_its_success_rate_is_explained(visit_results):
    def arrivals(job):
        score = saved(job).score
        return score.successes[score.median_row].sum()

    def mismatch(job):
        return abs(arrivals(job) / len(STARTS) - numbers_of(saved(job))["success"])

    usual, *_, odd = sorted(cells_on(CAR), key=mismatch)
    widget = visit_results(f"mode=race&racers={usual.name},{odd.name}")
    note = widget.locator(".study-caveat:visible")
    expect(note).to_contain_text(f"seed {saved(odd).median_seed},")
    expect(note).to_contain_text(f"from {arrivals(odd)} of the {len(STARTS)} test starts")


def test_every_map_of_one_colour_says_why(visit_results):
    flat = []
    for job in MATRIX:
        for packed in filter(None, map(details_of(job)["maps"].get, ["values", "policy"])):
            spread = np.ptp(np.frombuffer(b64decode(packed["bytes"]), np.uint8))
            if spread < 10:
                flat.append((job, packed["note"]))
            assert spread < 20 or not packed["note"], job.name
    assert all(note for _, note in flat)
    job, note = flat[0]
    car = "discrete" if job in cells_on(CAR) else "continuous"
    expect(visit_results(f"car={car}&cell={job.name}").get_by_text(note)).to_be_visible()
