"""`legalai serve` with its real workers, driven as an admin would."""

import json

from playwright.sync_api import expect

from tests.fiction import fictional_records, write_cail
from tests.product import Home
from tests.services import wait_until

PASSWORD = "a long fictional phrase"
MINUTES = 60_000


def test_corrections_and_element_edits_reach_the_next_version(browser, tiny_bundle, tmp_path, check_accessibility):
    home = Home(tmp_path / "home")
    home.run("import_model", tiny_bundle, "--promote")
    records = fictional_records(40)
    errors = []
    with home.serving() as server, browser.new_context(base_url=server.url, locale="en") as context:
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        context.on("weberror", lambda failure: errors.append(str(failure.error)))
        context.set_default_timeout(2 * MINUTES)
        page = context.new_page()

        page.goto(server.password_link)
        for field in page.locator("input[type=password]").all():
            field.fill(PASSWORD)
        page.get_by_role("button", name="Set the password").click()
        context.clear_cookies()
        page.goto("/imports/")
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()

        page.get_by_label("Choose files").set_input_files(write_cail(tmp_path / "cases.jsonl", records))
        check_accessibility(page)
        page.get_by_role("button", name="Upload and preview").click()
        page.get_by_label("Use the new cases for").select_option("train")
        check_accessibility(page)
        page.get_by_role("button", name="Start the import").click()
        page.get_by_role("link", name="See the cases").wait_for()
        check_accessibility(page)

        page.goto("/cases/1/")
        expect(page.locator("#answer-charges")).to_contain_text("盗窃", timeout=MINUTES)
        page.keyboard.press("c")
        page.keyboard.insert_text("抢夺")
        page.keyboard.press("Enter")
        expect(page.locator("#answer-charges")).to_contain_text("抢夺")
        for key in ("j", "x", "w"):
            page.keyboard.press(key)
        with page.expect_response("**/reviews/") as saved:
            page.keyboard.press("Enter")
        assert saved.value.status == 201

        page.goto("/articles/264/")
        page.locator("#article-intentionality").select_option("negligence")
        page.locator("#elements").get_by_role("button", name="Save").click()
        expect(page.locator("#history")).to_contain_text("admin")

        page.goto("/models/")
        page.get_by_label("Epochs").fill("2")
        check_accessibility(page)
        page.get_by_role("button", name="Start training").click()
        page.get_by_role("link", name="See its scores").click(timeout=5 * MINUTES)
        page.get_by_label("I choose it all the same").check()
        check_accessibility(page)
        page.get_by_role("button", name="Make it live").click()
        expect(page.get_by_text("is live. The stored cases")).to_be_visible()
        wait_until(lambda: page.request.get("/api/v1/cases/40/").json()["prediction"]["version"] == 2)

    assert server.processes["web"].returncode == 0
    assert not errors
    [snapshot] = (home.folder / "files" / "snapshots").iterdir()
    corrected = json.loads((snapshot / "cases.jsonl").read_bytes().splitlines()[0])
    assert (corrected["text"], corrected["source"], corrected["charges"]) == (records[0].fact, "review", ["抢夺"])
    assert [0, len("经审理查明")] in corrected["evidence"]["target"]
    assert json.loads((snapshot / "catalog.json").read_bytes())["articles"]["264"]["intentionality"] == "negligence"
