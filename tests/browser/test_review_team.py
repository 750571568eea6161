import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.cases.models import CaseState, Status
from annotation.formats.records import CaseRecord, Labels
from annotation.reviews.models import Review
from annotation.reviews.services import save_review, set_double_review_percent
from tests.conftest import PASSWORD
from tests.reviews.predictions import BRIBERY, give_prediction


@pytest.fixture
def case(add_cases):
    [added] = add_cases([CaseRecord(BRIBERY)])
    give_prediction(added)
    return added


def opened(page, url="/queue/"):
    page.goto(url)
    expect(page.locator("#workbench")).to_be_focused()
    return page


def save(page):
    page.keyboard.press("Enter")
    expect(page.locator(".empty")).to_be_visible()


def test_a_stale_save_shows_both_versions(page_for, analyst, reviewer, case, expected_errors, check_accessibility):
    expected_errors.append("status of 409")
    page = opened(page_for(analyst))
    save_review(case=case, author=reviewer, labels=Labels(("放火",)), base_revision=0)
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(page.locator("#conflict-theirs")).to_contain_text("放火")
    expect(page.locator("#conflict-mine")).to_contain_text("行贿")
    check_accessibility(page)
    page.keyboard.press("Enter")  # out of habit: it must not choose for her
    page.reload()
    expect(page.locator("#conflict-mine")).to_contain_text("行贿")
    assert Review.objects.count() == 1

    page.get_by_role("button", name="Go on with my answer").click()
    expect(page.locator("#answer-charges")).to_have_text("行贿")
    save(page)
    assert [each.charges for each in Review.objects.all()] == [["放火"], ["行贿"]]


def test_a_draft_survives_a_reload_a_lost_connection_and_an_expired_login(page_for, analyst, case, expected_errors):
    expected_errors += ["ERR_INTERNET_DISCONNECTED", "status of 401"]
    page = opened(page_for(analyst))
    for key in "2jjw":
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("#toast")).to_contain_text("draft is back")
    expect(page.locator("#fact .evidence.target")).to_have_text("经公司会议决定")

    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    Session.objects.all().delete()
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Log in again").click()
    page.locator("[name=username]").fill(analyst.username)
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#answer-charges")).to_have_text("行贿")
    assert not Review.objects.exists()

    save(page)
    review = Review.objects.get()
    assert review.charges == ["行贿"]
    assert [BRIBERY[start:end] for element, start, end in review.evidence if element == "target"] == ["经公司会议决定"]
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if key.startswith("draft")]


def test_the_last_case_of_a_queue_can_be_undone(page_for, analyst, case):
    page = opened(page_for(analyst))
    page.keyboard.press("2")
    save(page)
    expect(page.locator("#undo")).to_be_visible()
    page.keyboard.press("u")
    expect(page.locator("#answer-charges")).to_have_text("行贿")
    assert CaseState.objects.get().status == Status.UNREVIEWED


def test_double_review_through_to_settlement(page_for, analyst, make_user, reviewer, admin, case, check_accessibility):
    set_double_review_percent(percent=100, user=admin)
    first = opened(page_for(analyst))
    first.keyboard.press("c")
    first.keyboard.insert_text("放火")
    first.keyboard.press("Enter")
    save(first)
    expect(first.get_by_text("awaits their second review")).to_be_visible()

    second = opened(page_for(make_user("second")))
    expect(second.get_by_text("Yours is the second review").first).to_be_visible()
    assert "放火" not in second.locator("#workbench").inner_html()
    second.keyboard.press("2")
    save(second)
    assert (CaseState.objects.get().status, CaseState.objects.get().review) == (Status.DISPUTED, None)

    settling = page_for(reviewer)
    settling.goto("/queue/")
    settling.get_by_role("link", name="Settle disputes (1)").click()
    expect(settling.locator("#dispute section")).to_contain_text(["放火", "行贿"])
    expect(settling.locator("#answer-charges")).to_have_text("Choose a charge")
    check_accessibility(settling)
    settling.keyboard.press("b")
    save(settling)
    state = CaseState.objects.get()
    assert (state.status, state.review.kind, state.review.charges) == (Status.REVIEWED, "settlement", ["行贿"])


def test_a_stale_save_keeps_the_first_review_blind(page_for, analyst, reviewer, admin, case, expected_errors):
    expected_errors.append("status of 409")
    set_double_review_percent(percent=100, user=admin)
    page = opened(page_for(analyst))
    save_review(case=case, author=reviewer, labels=Labels(("放火",)), base_revision=0)
    page.keyboard.press("Enter")
    expect(page.locator("#conflict-theirs")).to_contain_text("The first stays hidden")
    assert "放火" not in page.locator("#workbench").inner_html()
