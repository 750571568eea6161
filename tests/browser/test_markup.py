"""Markup in a file's name, a case and a comment stays text on the pages that list them."""

import json

from playwright.sync_api import expect

from annotation.cases.models import Case
from annotation.reviews.services import flag_case
from tests.waiting_jobs import run_waiting_jobs
from worker.models import Job

MARKUP = "<img src=x onerror=alert(1)><b class=injected>粗"


def test_markup_stays_text_from_the_upload_to_the_lists(page_for, admin):
    def shows_it_as_text():
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img[src=x], .injected")).to_have_count(0)

    lines = [{"fact": f"被告人盗窃{MARKUP}。"}, {"fact": "被告人诈骗。", "meta": {"accusation": [MARKUP]}}]
    content = "\n".join(json.dumps(line, ensure_ascii=False) for line in lines).encode()
    page = page_for(admin)
    page.goto("/imports/")
    page.locator("input[type=file]").first.set_input_files(
        {"name": f"{MARKUP}.jsonl", "mimeType": "text/plain", "buffer": content}
    )
    page.get_by_role("button", name="Upload and preview").click()
    start = page.get_by_role("button", name="Start the import")
    start.wait_for()
    shows_it_as_text()
    with page.expect_navigation():
        start.click()
    run_waiting_jobs()
    case = Case.objects.get()
    flag_case(case=case, author=admin, comment=MARKUP, base_revision=0)
    for path in (f"/jobs/{Job.objects.get().pk}/", "/imports/", "/cases/", f"/cases/?q={MARKUP}", f"/cases/{case.pk}/"):
        page.goto(path)
        shows_it_as_text()
