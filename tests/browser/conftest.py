"""Real Chromium against a live server. Any console error fails the test."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connections
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000  # a busy machine is slow, not wrong
expect.set_options(timeout=PATIENCE_MS)

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not installed, so the pages were not tried in a browser")
    # Playwright runs an event loop in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()
        connections.close_all()


@pytest.fixture
def expected_errors():
    """Add a phrase for each kind of console error that the test provokes, such as "status of 409"."""
    return []


@pytest.fixture
def page_for(browser, live_server, transactional_db, client_for, expected_errors):
    """`page_for(user)` is a logged-in page in a browser profile of its own; `page_for(None)` is logged out."""
    contexts, errors = [], []

    def new_page(user, **options):
        defaults = {"locale": "en", "viewport": {"width": 1280, "height": 800}}
        context = browser.new_context(base_url=live_server.url, **(defaults | options))
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on(
            "console",
            lambda message: message.type == "error" and errors.append(f"{message.text} {message.location['url']}"),
        )
        context.on("weberror", lambda failure: errors.append(str(failure.error)))
        if user is not None:
            cookies = client_for(user).cookies.values()
            context.add_cookies([{"name": each.key, "value": each.value, "url": live_server.url} for each in cookies])
        return context.new_page()

    yield new_page
    unexpected = [error for error in errors if not any(phrase in error for phrase in expected_errors)]
    for context in contexts:
        context.close()
    assert not unexpected, "The browser's console has errors"


@pytest.fixture
def check_accessibility():
    """Fails on any serious or critical finding of axe-core in the page as it stands."""

    def check(page):
        serious = [
            f"{finding['id']}: {node['html'][:160]} {node['failureSummary']}"
            for finding in Axe().run(page).response["violations"]
            if finding["impact"] in ("serious", "critical")
            for node in finding["nodes"]
        ]
        assert not serious, "\n".join(serious)

    return check
