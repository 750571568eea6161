import json
import re

import pytest
from playwright.sync_api import expect

from annotation.accounts.services import password_link
from annotation.cases.models import Case, CaseState, Status
from annotation.formats.records import Labels
from annotation.law import services
from annotation.law.catalog import CurrentCatalog
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import predict_cases
from annotation.reviews.services import flag_case, save_review


def test_a_new_user_sets_her_password_and_keeps_her_theme(page_for, analyst, check_accessibility):
    page = page_for(None)
    page.goto(password_link(user=analyst, by=None))
    check_accessibility(page)
    for field in page.locator("[type=password]").all():
        field.fill("plum blossom ledger")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Load the sample cases")).to_be_visible()
    check_accessibility(page)
    page.get_by_role("button", name="Switch between light and dark").click()
    page.locator("header summary").click()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_role("heading", name="Log in")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    check_accessibility(page)
    page.get_by_role("button", name="中文").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")


def test_search_then_act_on_what_it_finds(page_for, admin, add_cases, check_accessibility):
    injuries = add_cases(16)[1::4]
    page = page_for(admin)
    page.goto("/cases/")
    page.get_by_label("Search").fill("木棍")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"/cases/\?q=%E6%9C%A8%E6%A3%8D$"))
    expect(page.locator("tbody mark")).to_have_text(["木棍"] * 4)

    ticks = page.locator("[name=ids]")
    ticks.nth(0).click()
    ticks.nth(2).click(modifiers=["Shift"])
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("Cases accepted: 3.")).to_be_visible()
    assert list(Case.objects.filter(state__status=Status.REVIEWED).order_by("pk")) == injuries[:3]

    page.get_by_label("All that match").check()
    page.locator("summary", has_text="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CAIL2018").click()
    lines = download.value.path().read_text(encoding="utf-8").splitlines()
    assert [json.loads(line)["fact"] for line in lines] == [case.fact for case in injuries]

    ticks.nth(3).click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("heading", name="Delete 1 case?")).to_be_visible()
    check_accessibility(page)
    page.get_by_role("button", name="Delete for good").click()
    expect(ticks).to_have_count(3)
    assert CaseState.objects.count() == 15


def test_two_people_edit_one_article(page_for, analyst, reviewer, expected_errors, check_accessibility):
    expected_errors.append("status of 409")
    first, second = page_for(analyst), page_for(reviewer)
    for page in (first, second):
        page.goto("/articles/264/")
    first.get_by_label("Criminal").select_option("organisation")
    first.get_by_role("button", name="Save").click()
    expect(first.locator("#history li")).to_contain_text(["Any person → Organisation"])
    expect(first.locator("#elements .badge")).to_have_text(["Edited", *["Model-labelled"] * 3])

    second.get_by_label("Criminal").select_option("state-functionary")
    second.get_by_role("button", name="Save").click()
    expect(second.get_by_role("alert")).to_contain_text("State functionary")
    expect(second.get_by_label("Criminal")).to_have_value("organisation")
    check_accessibility(second)

    second.get_by_role("link", name="Edit overrides").click()
    second.locator("#charge-criminal").select_option("state-functionary")
    second.get_by_role("button", name="Save the overrides").click()
    expect(second.locator("#history li")).to_have_count(2)
    assert CurrentCatalog().charge_overrides("盗窃") == {"criminal": "state-functionary"}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_is_accessible_and_fits(page_for, admin, add_cases, live_model, check_accessibility, scheme):
    cases = add_cases(4)
    predict_cases(cases=cases, version=live_model)
    save_review(case=Case.objects.get(pk=cases[0].pk), author=admin, labels=Labels(("放火",)), base_revision=0)
    flag_case(case=cases[1], author=admin, comment="再看看", base_revision=0)
    services.store_statute(texts={"233": "这是虚构的条文。"}, user=admin)
    ModelVersion.objects.update(
        scores=live_model.scores | {"confusions": [{"gold": "抢夺", "predicted": "抢劫", "cases": 2}]}
    )
    page = page_for(admin, color_scheme=scheme)
    for path in (
        "/",
        "/cases/?q=被告人&min_confidence=0",
        "/articles/?chapter=5",
        "/articles/233/?charge=过失致人死亡",
        "/articles/compare/?a=232&b=233",
        "/articles/classes/intentionality/",
        "/articles/identical/",
        "/articles/confusions/",
        "/articles/catalog/",
        f"/cases/{cases[2].pk}/report/",
        "/predict/",
        "/models/",
        f"/models/{live_model.pk}/",
        "/account/",
        "/users/",
        "/audit/",
    ):
        page.goto(path)
        check_accessibility(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
