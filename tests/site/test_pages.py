"""Every page of the built site, as a reader's browser meets it."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

MENU = (Path(__file__).parents[2] / "mkdocs.yml").read_text(encoding="utf-8")
PAGES = re.findall(r"^ +- .+: ([\w/-]+)\.(?:md|py)$", MENU, re.MULTILINE)
MEGABYTE = 1_000_000
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}

BROKEN_IMAGES = """async () => {
  const shown = [...document.images].filter((image) => image.checkVisibility());
  for (const image of shown) image.loading = "eager";
  await Promise.allSettled(shown.map((image) => image.decode()));
  return shown.filter((image) => !image.naturalWidth || !image.alt).map((image) => image.src);
}"""
PROSE = """() => {
  const article = document.querySelector("article").cloneNode(true);
  for (const code of article.querySelectorAll("code, pre, style")) code.remove();
  return article.textContent;
}"""
# What is folded away or in another tab is left out: it opens without a script too.
HIDDEN_CONTENT = """() => [...document.querySelectorAll("article :is(h1, p, math, .rl-panel-slot)")]
  .filter((part) => !part.closest("details, .tabbed-block") && part.innerHTML.trim())
  .filter((part) => !part.getBoundingClientRect().height)
  .map((part) => part.outerHTML.slice(0, 100))"""
COVERED_CODE = """() => [...document.querySelectorAll(".md-code__button")]
  .filter((button) => button.checkVisibility())
  .map((button) => [button, button.closest("pre").querySelector("code")])
  .filter((pair) => {
    const [button, code] = pair.map((part) => part.getBoundingClientRect());
    return button.left < code.right - 1 && button.bottom > code.top + 1;
  })
  .map(([, code]) => code.textContent.slice(0, 60))"""
OVERHANG = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def folder_of(name):
    return "" if name == "index" else f"{name}/"


def written(site_dir):
    """All pages, except in a draft: a strict build fails if one is missing."""
    return [name for name in PAGES if (site_dir / folder_of(name) / "index.html").exists()]


def first_page_with(site_dir, text):
    found = (
        path for path in sorted(site_dir.rglob("index.html")) if text in path.read_text("utf-8")
    )
    return next(found).relative_to(site_dir).as_posix()


def requests_of(page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    return requested


def switch_to_dark(page):
    page.get_by_title("Switch to the dark theme").click()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")


@pytest.mark.parametrize("name", PAGES)
def test_page_is_light_sound_and_accessible(page, site_url, site_dir, serious_axe_findings, name):
    if name not in written(site_dir):
        pytest.skip("This draft has no such page yet.")
    responses = []
    page.context.on("response", lambda response: responses.append(response))
    page.goto(site_url + folder_of(name), wait_until="networkidle")
    sizes = {response.url: int(response.headers.get("content-length", 0)) for response in responses}
    assert sum(sizes.values()) <= MEGABYTE, sizes
    assert not re.findall(r"\\[a-zA-Z]+|\$\S[^$]*\$", page.evaluate(PROSE))

    # Colours must have settled when their contrast is measured.
    page.add_style_tag(content="*, ::before, ::after { transition: none !important }")
    # Each theme is seen at both widths, and audited at one: an audit is the slow part.
    for theme, screens in (("light", (PHONE, DESKTOP)), ("dark", (DESKTOP, PHONE))):
        if theme == "dark":
            switch_to_dark(page)
        for size in screens:
            page.set_viewport_size(size)
            assert page.evaluate(BROKEN_IMAGES) == [], (theme, size)
            assert page.evaluate(OVERHANG) == 0, (theme, size)
            assert page.evaluate(COVERED_CODE) == [], (theme, size)
        assert serious_axe_findings(page) == [], theme


def test_every_page_reads_without_javascript(open_page, site_url, site_dir):
    page = open_page(java_script_enabled=False, viewport=PHONE)
    for name in written(site_dir):
        page.goto(site_url + folder_of(name))
        assert page.evaluate(HIDDEN_CONTENT) == [], name
        assert page.evaluate(OVERHANG) == 0, name


def test_an_animation_loads_when_played_and_can_be_stopped(page, site_url, site_dir):
    requested = requests_of(page)
    page.goto(site_url + first_page_with(site_dir, "<animation-player"))
    player = page.locator("animation-player:visible").first
    button, image = player.get_by_role("button"), player.locator("img")
    expect(button).to_have_text("Play")
    assert not [url for url in requested if url.endswith(".gif")]

    button.click()
    expect(image).to_have_attribute("src", re.compile(r"\.gif$"))
    expect(button).to_have_text("Stop")
    button.press("Enter")
    expect(image).to_have_attribute("src", re.compile(r"\.png$"))


def test_the_copy_button_copies_commands_without_their_prompts(open_page, site_url):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{site_url}install/")
    page.get_by_title("Copy to clipboard").first.click()
    copied = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert copied[:2] == ["python3 -m venv .venv", "source .venv/bin/activate"]


def test_a_listing_that_overflows_has_a_shadow_until_it_is_scrolled(open_page, site_url):
    page = open_page(viewport=PHONE)
    page.goto(f"{site_url}troubleshooting/")
    code = page.locator(".highlight code").first

    def shade_at_right_edge():
        picture = Image.open(io.BytesIO(code.screenshot())).convert("L")
        return picture.getpixel((picture.width - 3, 8))

    shadow = shade_at_right_edge()
    code.evaluate("code => code.scrollLeft = code.scrollWidth")
    assert shadow < shade_at_right_edge() - 20


def test_a_wide_chart_keeps_its_type_legible_on_a_phone(open_page, site_url):
    page = open_page(viewport=PHONE)
    page.goto(f"{site_url}troubleshooting/")
    chart = page.locator(".rl-picture > .rl-scroll > img:visible").first
    tick_pixels = 11 * 4 / 3 * chart.bounding_box()["width"] / int(chart.get_attribute("width"))
    assert tick_pixels > 10


def test_every_column_of_the_statistics_fits_a_laptop(page, site_url):
    page.goto(f"{site_url}results/")
    page.get_by_text("Every statistic").click()
    table = page.locator("details .rl-scroll:visible").first
    assert table.locator("th").count() >= 8
    assert table.evaluate("box => box.scrollWidth - box.clientWidth") == 0


def test_the_audit_finds_faint_text_and_a_nameless_button(page, serious_axe_findings):
    code = "<span>dark</span>" * 2 + '<span style="color: #ddd">faint</span>' * 2
    page.set_content(f'<main class="highlight"><code>{code}</code><button></button></main>')
    found = [rule for rule, _ in serious_axe_findings(page, "main")]
    assert sorted(found) == ["button-name", "color-contrast"]
