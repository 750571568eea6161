"""The time from the accept key until Chromium has painted the next case."""

import shutil
import statistics

from playwright.sync_api import sync_playwright

from tests.browser.conftest import QUIET

PRESSES = 15
_READING_MS = 700  # long enough that similar cases are fetched meanwhile, as they are for a person

# Timed inside the page, so that the driver's own delay is left out. A task queued from a frame runs after its paint.
_WATCH = """() => {
  const bench = document.getElementById("workbench");
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
  window.painted = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("No other case appeared.")), 30000);
    new MutationObserver((_, observer) => {
      if (document.getElementById("workbench").dataset.case === bench.dataset.case) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    }).observe(bench.parentNode, { childList: true });
  });
}"""


def seconds_to_next_case(url: str, session: str) -> float:
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        context = playwright.chromium.launch(executable_path=path, args=QUIET).new_context()
        context.add_cookies([{"name": "legalai_session", "value": session, "url": url}])
        page = context.new_page()
        page.goto(f"{url}/queue/")
        milliseconds = []
        for _ in range(1 + PRESSES):
            page.wait_for_timeout(_READING_MS)
            page.evaluate(_WATCH)
            page.keyboard.press("Enter")
            milliseconds.append(float(page.evaluate("window.painted")))
        return statistics.median(milliseconds[1:]) / 1000
