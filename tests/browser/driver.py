"""Starting the dashboard and driving it in Chromium, for the browser tests and the benchmark."""

import copy
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).parents[2]
PATIENCE = 120  # seconds; the first run compiles the kernels
QUIET = 0.5  # seconds for which a page must be idle to count as settled
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)

# The page says "running" only once the server answers, and a short run can fall between two looks at it.
# So the socket is watched too: a request for a rerun is open until the server's next message.
_WATCH_SOCKET = """{
    const RERUN = 11 << 3 | 2;  // the first byte of a BackMsg that holds rerun_script
    window.WebSocket = class extends WebSocket {
        constructor(...given) {
            super(...given);
            this.addEventListener("message", () => { window.asked = false; window.heard = true; });
        }
        send(message) {
            window.asked ||= message[0] === RERUN;
            super.send(message);
        }
    };
}"""

# Resolves once the script has been idle, and no job or placeholder has shown, for `quiet` milliseconds.
_SETTLED = """([quiet, jobs]) => {
    const app = document.querySelector('[data-testid="stApp"]');
    const working = document.querySelector('[class*="st-key-cancel"]');
    const busy = !app || !app.querySelector('[data-testid="stMain"] [data-testid="stElementContainer"]')
        || (working ? jobs : app.dataset.testScriptState !== "notRunning" || window.asked || window.heard)
        || document.querySelector('[data-testid="stSkeleton"], [data-stale="true"], .leaving');
    window.heard = false;
    if (busy || !window.idleSince) window.idleSince = performance.now();
    return performance.now() - window.idleSince > quiet;
}"""

_NOTE_RERUN = """() => {
    window.reran = false;
    const app = document.querySelector('[data-testid="stApp"]');
    const note = () => { window.reran = true; };
    new MutationObserver(note).observe(app, {attributeFilter: ["data-test-script-state"]});
}"""


@contextmanager
def serve(log, *flags, env=None, start=None, cwd=ROOT, port=0):
    """Run the dashboard on a free loopback port, writing its output to `log`. Yields its URL and process.

    `start` is the command's first words, if not this checkout's launcher. Projects are saved beside `log`.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    start = start or [sys.executable, "-c", "import sys, regiondisc.cli.launch as m; m.launch(sys.argv[1:])"]
    command = [*start, f"--server.port={port}", "--server.headless=true", *flags]
    data = {"REGIONDISC_DATA_FOLDER": str(Path(log).with_name("data"))}
    with open(log, "w") as output:
        process = subprocess.Popen(
            command, cwd=cwd, stdout=output, stderr=output, env=os.environ | data | (env or {})
        )
    base = "".join(f"/{flag.partition('=')[2]}" for flag in flags if "baseUrlPath" in flag)
    url = f"http://127.0.0.1:{port}{base}"
    try:
        _wait_for(url, process, log)
        yield url, process
    finally:
        process.kill()
        process.wait()


def _wait_for(url, process, log):
    direct, deadline = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.time() + PATIENCE
    while process.poll() is None and time.time() < deadline:
        try:
            return direct.open(f"{url}/_stcore/health").close()
        except OSError:
            time.sleep(0.05)
    raise RuntimeError(f"The dashboard did not start:\n{Path(log).read_text()}")


def owner_path(log):
    """The path of the link that the launcher printed, to give to `Dashboard.open`."""
    return re.search(r"login\?token=\w+", Path(log).read_text())[0]


def start_chromium(playwright):
    """Chromium from PATH, with software WebGL. It can resolve no name but loopback's."""
    flags = [
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--disable-gpu-compositing",  # as without a graphics card: only the map goes through software WebGL
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


class Dashboard:
    """One visitor, on a 1440 by 900 screen. `page` is Playwright's. Each action waits for its rerun."""

    def __init__(self, browser, url):
        self.url, self.blocked = url, []
        self.context = browser.new_context(viewport={"width": 1440, "height": 900})
        self.context.route(re.compile(r"^https?://(?!(127\.0\.0\.1|localhost)[:/])"), self._block)
        self.context.add_init_script(_WATCH_SOCKET)
        self.page = self.context.new_page()
        self.context.set_default_timeout(PATIENCE * 1000 / 2)

    def _block(self, route):
        self.blocked.append(urlsplit(route.request.url).hostname)
        route.abort()

    def open(self, path=""):
        """Start a new visit at a page's own address, such as "data"."""
        self.page.goto(f"{self.url}/{path}")
        return self.wait()

    def reload(self):
        """Reload the tab, as with F5."""
        self.page.reload()
        return self.wait()

    def another_tab(self):
        """A second tab of the same browser, at this one's address."""
        tab = copy.copy(self)
        tab.page = self.context.new_page()
        tab.page.goto(self.page.url)
        return tab.wait()

    def go(self, title):
        """Change page within the visit, by the navigation bar."""
        self.link(title).click()
        return self.wait()

    def link(self, title):
        """A page's link in the navigation bar."""
        named = self.page.get_by_text(title, exact=True)
        return self.page.get_by_test_id("stTopNavLink").filter(has=named).locator("visible=true").first

    def wait(self, jobs=True, patience=PATIENCE):
        """Wait for the rerun and, unless `jobs` is false, for background work. Fail if the page crashed."""
        self.page.evaluate("window.idleSince = 0")
        self.page.wait_for_function(_SETTLED, arg=[1000 * QUIET, jobs], polling=50, timeout=patience * 1000)
        text = self.text()
        assert not self.page.get_by_test_id("stException").count(), text
        assert "Something went wrong on our side" not in text and "Traceback" not in text, text
        return self

    def text(self):
        """All the text on the page. That of `st.dataframe` is in `table`."""
        return self.page.locator("body").inner_text().replace("\u2060", "")

    def widget(self, kind, label):
        """The first visible widget with this test id, such as "stSlider", whose label holds this text."""
        named = self.page.get_by_test_id("stWidgetLabel").filter(has_text=label)
        return self.page.get_by_test_id(kind).filter(has=named).locator("visible=true").first

    def click(self, label, jobs=True):
        """Press the button, tab, expander, switch or option that has this text."""
        self.page.mouse.move(0, 0)  # or the tooltip of the last control could lie over this one
        self.page.get_by_text(label, exact=True).locator("visible=true").first.click()
        return self.wait(jobs)

    def double_click(self, label):
        """Click a button twice, as a hand does. The second click lands on whatever is there by then."""
        self.page.get_by_text(label, exact=True).locator("visible=true").first.click()
        self.wait().page.mouse.down(click_count=2)
        self.page.mouse.up(click_count=2)
        return self.wait()

    def choose(self, label, option):
        """Pick an option in a select box, or add one to a multiselect."""
        widget = self.widget(re.compile("^st(Selectbox|MultiSelect)$"), label)
        several, box = widget.get_attribute("data-testid") == "stMultiSelect", widget.locator("input").first
        box.click()
        box.fill(option)
        options = self.page.get_by_role("option")
        options.filter(has_text=option).first.wait_for()
        exact = options.filter(has=self.page.get_by_text(option, exact=True))
        (exact if exact.count() else options.filter(has_text=option)).first.click()
        if several:  # Its list stays open. That of a select box closes, and Escape would clear the choice.
            self.page.keyboard.press("Escape")
        self.page.get_by_role("listbox").wait_for(state="detached")
        return self.wait()

    def fill(self, label, value, enter=True):
        """Type into a text or number box. Unless `enter` is false, press Enter and wait."""
        box = self.widget(re.compile("^st(Number|Text)Input$"), label).locator("input")
        box.fill(str(value))
        if not enter:
            return self
        box.press("Enter")
        return self.wait()

    def slide(self, label, value, wait=True):
        """Drag a slider to a value and release it."""
        slider = self.widget("stSlider", label)
        slider.scroll_into_view_if_needed()
        low, high, now = (
            float(slider.locator("input").evaluate(f"e => e.{n}")) for n in ("min", "max", "value")
        )
        track = slider.locator("[data-orientation]").last.bounding_box()
        y = track["y"] + track["height"] / 2
        self.page.mouse.move(track["x"] + track["width"] * (now - low) / (high - low), y)
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + track["width"] * (value - low) / (high - low), y)
        self.page.mouse.up()
        return self.wait() if wait else self

    def slider_value(self, label):
        """Where a slider stands."""
        return float(self.widget("stSlider", label).locator("input").input_value())

    def upload(self, *paths, box=0):
        """Give files to one of the page's upload boxes."""
        self.page.evaluate(_NOTE_RERUN)
        self.page.locator("input[type=file]").nth(box).set_input_files([str(path) for path in paths])
        refused = '[data-testid^="stFileChip"][data-testid*="Error"]'
        self.page.wait_for_function(f"window.reran || document.querySelector('{refused}')", polling=50)
        return self.wait()

    def download(self, label):
        """Press a download button and return the file's bytes."""
        with self.page.expect_download() as download:
            buttons = self.page.locator('[class*="st-key-download-"], [data-testid="stDownloadButton"]')
            buttons.filter(has_text=label).locator("button:visible").first.click()
        self.wait()
        return Path(download.value.path()).read_bytes()

    def click_map(self, x, y):
        """Click at a position on the screen once its tooltip shows, and so the map is ready to pick."""
        self.page.mouse.move(x, y)
        self.page.locator(".deck-tooltip").first.wait_for()
        # The map takes a press of over 250 ms for no click. A busy machine draws for that long.
        self.page.evaluate("() => { const now = Date.now(); window.clock = Date.now; Date.now = () => now; }")
        self.page.mouse.click(x, y)
        self.page.evaluate("() => { Date.now = window.clock; }")
        self.page.wait_for_timeout(1000)  # the map waits to see whether a second click follows
        return self.wait()

    def click_row(self, key, row, wait=True):
        """Click a row of the table that `show_table` drew with this key. The first is 0."""
        grid = self.page.locator(f".st-key-{key}").get_by_test_id("stDataFrame")
        rows = int(grid.locator("table").get_attribute("aria-rowcount")) - 1
        height = (grid.locator(".dvn-scroller").evaluate("e => e.scrollHeight") - 30) / rows
        grid.click(position={"x": 120, "y": 30 + height * (row + 0.5)}, delay=30)
        return self.wait() if wait else self

    def table(self, key=None):
        """The rows in view of a `st.dataframe`, header first: the first under this key, or on the page."""
        scope = self.page.locator(f'[class*="st-key-{key}"]') if key else self.page
        grid = scope.get_by_test_id("stDataFrame").locator("visible=true").first
        grid.scroll_into_view_if_needed()
        grid.locator("tbody tr").first.wait_for(state="attached")
        return [row.locator("th, td").all_text_contents() for row in grid.locator("tr").all()]
