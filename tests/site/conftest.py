"""The site, built once and served on loopback, a browser that notices faults, and Firefox."""

import functools
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from filelock import FileLock
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect, sync_playwright

# GitHub Pages serves a project under its name, so an address that starts with "/" must not work.
SUB_PATH = "project"
ONLY_LOOPBACK = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# Only the rules that can give a serious finding run, and only the findings are sent back.
SERIOUS_FINDINGS = """async (within) => {
  const lesser = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  // Contrast is slow to measure, and a listing repeats a few colours: each is measured once in it.
  for (const listing of document.querySelectorAll(".highlight code")) {
    const seen = new Set();
    for (const token of listing.querySelectorAll(":scope > span")) {
      const { color, backgroundColor } = getComputedStyle(token);
      token.toggleAttribute("data-repeat", seen.has(color + backgroundColor));
      if (/\\w/.test(token.textContent)) seen.add(color + backgroundColor);
    }
  }
  axe.configure({ rules: [{ id: "color-contrast", selector: ":not([data-repeat])" }] });
  const { violations } = await axe.run(within ?? document, { resultTypes: ["violations"], rules });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => [id, html.slice(0, 160)]));
}"""

# A busy machine may need more than the usual five seconds.
expect.set_options(timeout=30_000)


class QuietHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site_dir(tmp_path_factory, pytestconfig):
    """The built site. Parallel workers share one build, and its failure."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    site, failure = shared / "served" / SUB_PATH, shared / "build-failure.txt"
    with FileLock(shared / "build.lock"):
        if not site.exists() and not failure.exists():
            command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site]
            build = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True)
            if build.returncode:
                failure.write_bytes(build.stderr)
    if failure.exists():
        pytest.fail(f"The site did not build:\n{failure.read_text('utf-8')}", pytrace=False)
    return site


@pytest.fixture(scope="session")
def site_url(site_dir):
    handler = functools.partial(QuietHandler, directory=site_dir.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}/"
        server.shutdown()


def installed(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    give_up(f"This test needs `{'` or `'.join(names)}` on PATH.")


@pytest.fixture(scope="session")
def browser():
    # The shell is the same engine without Chromium's own windows, and opens a page twice as fast.
    chromium = installed("chromium-headless-shell", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=ONLY_LOOPBACK)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Driven by Marionette, since Playwright needs a build of Firefox that Debian lacks."""
    program, workspace = installed("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")
    log = str(workspace / "gecko.log")
    driver = Marionette(bin=program, port=0, headless=True, workspace=workspace, gecko_log=log)
    driver.start_session()
    driver.timeout.implicit = 20
    yield driver
    driver.quit(in_app=False, clean=True)


@pytest.fixture
def open_page(browser):
    """Opens pages, given context options. Any error or outside request fails the test."""
    contexts, faults = [], []

    def note_stranger(request):
        if re.match(r"https?://(?!127\.0\.0\.1:)", request.url):
            faults.append(f"request to another host: {request.url}")

    def note_error(message):
        if message.type == "error":
            faults.append(f"console error: {message.text} ({message.location['url']})")

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        contexts.append(context)
        context.on("request", note_stranger)
        page = context.new_page()
        page.on("console", note_error)
        page.on("pageerror", lambda error: faults.append(f"uncaught: {error}"))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture(scope="session")
def serious_axe_findings():
    """Lists the serious and critical accessibility faults of a page, or of a part of it."""
    script = Axe().axe_script

    def findings(page, within=None):
        if not page.evaluate("'axe' in window"):
            page.evaluate(script)
        return page.evaluate(SERIOUS_FINDINGS, within)

    return findings
