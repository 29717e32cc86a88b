"""On a small phone, a control and its effect are in sight together, and a finger is understood."""

import pytest
from playwright.sync_api import expect

ADDRESSES = ["gridworld/lab/?panel=progress", "car/task/", "car/tile-coding/", "results/"]
# On screen from top to bottom, and not under anything that is pinned.
IN_SIGHT = """(parts) => parts.every((part) => {
    const { left, width, top, bottom } = part.getBoundingClientRect();
    return [top + 3, bottom - 3].every((y) =>
        part.contains(document.elementFromPoint(left + width / 2, y)));
})"""
CUT_SHORT = """(parts) => parts.filter((part) => {
    const given = part.offsetWidth;
    part.style.width = "max-content";
    return part.offsetWidth > given + 1;
}).map((part) => part.textContent)"""


def expect_in_sight(*locators):
    parts = [handle for locator in locators for handle in locator.element_handles()]
    assert len(parts) >= len(locators)
    locators[0].page.wait_for_function(IN_SIGHT, arg=parts, polling=50, timeout=10_000)


@pytest.fixture
def still_phone(phone):
    return {**phone, "reduced_motion": "reduce"}


def test_next_is_in_sight_with_the_map_and_the_sums(open_lab, still_phone):
    lab = open_lab(**still_phone)
    lab.open("episode=50")
    lab.button("One update").tap()
    for _ in range(3):
        lab.button("Next update").tap()
        shown = lab.root.locator(".gw-map, .gw-story, .gw-sum")
        expect_in_sight(lab.button("Next update"), shown)


def test_play_is_in_sight_with_the_chart(open_lab, still_phone):
    lab = open_lab(**still_phone)
    lab.open("episode=50")
    lab.button("Progress").tap()
    expect_in_sight(lab.button("Play"), lab.root.locator(".gw-chart"))


@pytest.mark.parametrize("name", ["q-learning_energy", "cem_none"])
@pytest.mark.parametrize(
    ("mode", "effect"), [("look", ".study-title, .study-account"), ("race", ".study-transport")]
)
def test_a_cell_is_in_sight_with_what_it_brings(visit_results, still_phone, name, mode, effect):
    widget = visit_results(f"mode={mode}", **still_phone)
    cell = widget.locator(f'.study-cell[value="{name}"]')
    cell.tap()
    expect_in_sight(cell, widget.locator(effect))


def test_the_learners_play_is_in_sight_with_its_settings_and_each_view(visit_car, phone):
    reader = visit_car("car/tile-coding/", **phone)
    for name in ("+1 episode", "Settings"):
        reader.button(name).tap()
    for part in (".car-settings", ".car-values", ".car-lengths"):
        view = reader.widget.locator(part)
        view.evaluate("(view) => view.scrollIntoView({ block: 'center' })")
        expect_in_sight(reader.button("Play"), view)


@pytest.mark.parametrize("query", ["at=5", "at=5&pin=seed:best"])
def test_the_explorers_controls_are_in_sight_with_the_car(
    visit_explorer, still_phone, swipe, query
):
    reader = visit_explorer(query, **still_phone)
    widget = reader.widget
    widget.locator("select[aria-label=Replay]").select_option("Off")
    expect(widget.locator(".explorer-current .explorer-name")).to_contain_text("No replay")
    widget.evaluate("(widget) => widget.parentNode.scrollIntoView()")
    expect_in_sight(widget.locator(".explorer-transport, .explorer-stage, .explorer-switches"))
    swipe(widget.locator(".explorer-current .explorer-chart .car-area"), 80, 4)
    expect(widget.locator(".explorer-progress")).to_have_text("after 60,000 steps")


@pytest.mark.parametrize("chapter", ["policy-gradients", "actor-critics"])
def test_the_explorers_longest_words_are_not_cut_short(visit_car, still_phone, chapter):
    reader = visit_car(f"car/{chapter}/", within="run-explorer", **still_phone)
    reader.button("Try another run").tap()
    words = reader.widget.locator(".explorer-switch select:visible, .explorer-hint:visible")
    expect(words).to_have_count(6)
    assert words.evaluate_all(CUT_SHORT) == []


def test_scrolling_over_a_map_pins_nothing_and_a_sideways_drag_does(visit_car, phone, swipe):
    reader = visit_car("car/tile-coding/", **phone)
    plane, follow = reader.widget.locator(".car-tiles .car-area"), reader.button("Follow the car")
    plane.evaluate("(plane) => plane.scrollIntoView({ block: 'center' })")
    swipe(plane, 80, 6)
    follow.press("Enter")
    scrolled = reader.page.evaluate("scrollY")
    swipe(plane, 6, 100)
    reader.page.wait_for_function("(before) => scrollY < before", arg=scrolled, polling=50)
    expect(follow).to_be_hidden()


@pytest.mark.parametrize(("slide", "down"), [((200, 0), ["Push right →"]), ((0, -90), [])])
def test_a_sliding_finger_holds_only_the_pedal_under_it(visit_car, phone, swipe, slide, down):
    reader = visit_car("car/task/", **phone)
    reader.button("Push left").scroll_into_view_if_needed()
    swipe(reader.button("Push left"), *slide, lift=False)
    expect(reader.button("Pause")).to_be_visible()
    expect(reader.widget.locator(".car-pedals [aria-pressed=true]")).to_have_text(down)


@pytest.mark.parametrize("address", ADDRESSES)
def test_ticks_are_legible_and_menus_are_named(open_page, site_url, phone, address):
    page = open_page(**phone)
    page.goto(site_url + address)
    ticks = page.locator(":is(.car-plot, .gw-chart, .gw-scale) span:visible")
    expect(ticks.first).to_be_visible()
    sizes = ticks.evaluate_all("(all) => all.map((t) => parseFloat(getComputedStyle(t).fontSize))")
    assert min(sizes) >= 13
    menus = page.locator(".rl-widget select:visible").all()
    assert menus
    for menu in menus:
        name = menu.locator("xpath=preceding-sibling::span")
        expect(name).to_be_visible()
        expect(name).to_have_text(menu.get_attribute("aria-label"))
