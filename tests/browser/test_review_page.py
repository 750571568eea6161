import re

import pytest
from playwright.sync_api import expect

from annotation.cases.models import CaseState, Status
from annotation.formats.records import CaseRecord, Labels, PenaltyKind, Span
from annotation.law.models import StatuteText
from annotation.reviews.models import Review
from tests.reviews.predictions import BRIBERY, BRIBERY_CLAUSES, give_prediction, span_of


@pytest.fixture
def cases(add_cases):
    added = add_cases([CaseRecord(f"{BRIBERY}本案为虚构的第{number}例。") for number in range(4)])
    for case in added:
        give_prediction(case)
    return added


def shows(page, case):
    expect(page.locator(f'#workbench[data-case="{case.pk}"]')).to_be_focused()
    expect(page.locator("body")).not_to_have_class("busy")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def span(element, words, fact=BRIBERY):
    return Span(element, **span_of(fact, words))


def test_a_review_by_keyboard_alone(page_for, analyst, cases, check_accessibility):
    page = page_for(analyst)
    page.goto("/queue/")
    shows(page, cases[0])
    expect(page.get_by_text("Why 393 单位行贿 rather than 389 行贿")).to_be_visible()
    check_accessibility(page)
    page.evaluate("window.sameDocument = true")

    press(page, "Enter")
    shows(page, cases[1])
    press(page, "2 Enter")
    shows(page, cases[2])
    press(page, "c d q")
    check_accessibility(page)
    press(page, "Enter j q j e t 2 Tab 6 Tab 3 6 Shift+Tab Shift+Tab Shift+Tab ArrowDown")
    check_accessibility(page)
    press(page, "Enter")
    expect(page.locator("#answer-term")).to_have_text(
        "Fixed-term imprisonment · 2 years 6 months · suspended for 3 years"
    )
    expect(page.locator("#whose-charges")).to_have_text("You")
    press(page, "Enter")
    shows(page, cases[3])
    assert page.evaluate("window.sameDocument")
    press(page, "n Enter")
    expect(page.get_by_role("heading", name="This queue is done")).to_be_visible()
    check_accessibility(page)

    accepted, runner_up, corrected, acquitted = Review.objects.all()
    assert (accepted.charges, accepted.articles, accepted.months, accepted.accepted) == (
        ["单位行贿"],
        ["393"],
        12,
        True,
    )
    assert set(accepted.labels.evidence) == {span(*each) for each in BRIBERY_CLAUSES.items()}
    assert (runner_up.charges, runner_up.articles, runner_up.accepted) == (["行贿"], ["389"], False)
    evidence = (span("behavior", BRIBERY_CLAUSES["behavior"]), span("intentionality", "经公司会议决定"))
    assert corrected.labels == Labels(("盗窃",), ("264",), 30, PenaltyKind.IMPRISONMENT, 36, evidence=evidence)
    assert corrected.unstated == ["criminal"]
    assert (acquitted.not_guilty, acquitted.charges) == (True, [])


def test_the_law_follows_the_answer_and_the_count_follows_the_queue(page_for, analyst, cases):
    StatuteText.objects.create(article="264", text="虚构的盗窃条文")
    page = page_for(analyst)
    page.goto("/queue/")
    expect(page.locator("#progress")).to_have_text("0 by you today · 4 to go")
    page.get_by_role("button", name="Surrender").click()
    expect(page.locator("#fact .current")).to_have_text("赵某主动投案")
    press(page, "c d q Enter")
    expect(page.get_by_text("Legal thresholds for 盗窃")).to_be_visible()
    expect(page.get_by_text("虚构的盗窃条文")).to_be_visible()
    press(page, "Enter")
    expect(page.locator("#progress")).to_have_text("1 by you today · 3 to go")
    expect(page.get_by_text("Legal thresholds for 盗窃")).to_have_count(0)
    press(page, "u")
    expect(page.locator("#progress")).to_have_text("0 by you today · 4 to go")


def test_a_review_in_chinese(page_for, analyst, cases, check_accessibility):
    page = page_for(analyst, locale="zh-CN")
    page.goto("/queue/")
    shows(page, cases[0])
    expect(page.locator(".contrast")).to_contain_text("主体 是“单位”，而非“一般主体”。", use_inner_text=True)
    page.locator(".contrast .quote").click()
    expect(page.locator("#fact .current")).to_have_text(BRIBERY_CLAUSES["criminal"])
    press(page, "t 1 Tab 3 Shift+Tab Shift+Tab ArrowDown Enter")
    expect(page.locator("#answer-term")).to_have_text("有期徒刑1年3个月")
    check_accessibility(page)
    press(page, "Enter")
    expect(page.locator("#toast")).to_have_text(f"案件 {cases[0].pk} 已保存为“单位行贿”。按 U 撤销。")


def test_the_accept_key_keeps_the_courts_label_and_says_so(page_for, analyst, add_cases):
    [case] = add_cases([CaseRecord(BRIBERY, labels=Labels(("行贿",), ("389",)))])
    give_prediction(case)
    page = page_for(analyst)
    page.goto("/queue/")
    expect(page.locator("#answer-charges")).to_have_text("行贿")
    expect(page.locator("#whose-charges")).to_have_text("Court")
    expect(page.locator("#whose-term")).to_have_text("Model")
    press(page, "m")
    expect(page.locator("#whose-charges")).to_have_text("Model")
    press(page, "u Enter")
    expect(page.get_by_text("This queue is done")).to_be_visible()
    assert Review.objects.get().charges == ["行贿"]


@pytest.mark.parametrize(
    ("query", "charge", "article"),
    [
        ("盗窃罪", "盗窃", "264"),
        ("wxjs", "危险驾驶", "133-1"),
        ("第133条之一", "危险驾驶", "133-1"),
        ("２６６", "诈骗", "266"),
        ("贩卖毒品", "走私、贩卖、运输、制造毒品", "347"),
    ],
)
def test_the_picker_works_with_no_model(page_for, analyst, add_cases, query, charge, article):
    add_cases([CaseRecord(BRIBERY)])
    page = page_for(analyst)
    page.goto("/queue/")
    expect(page.locator("#answer-charges")).to_have_text("Choose a charge")
    press(page, "Enter")
    page.keyboard.insert_text(query)
    press(page, "Enter")
    expect(page.locator("#answer-charges")).to_have_text(charge)
    expect(page.locator("#answer-articles")).to_have_text(article)


def test_the_article_picker_offers_every_article(page_for, analyst, cases):
    page = page_for(analyst)
    page.goto("/queue/")
    shows(page, cases[0])
    press(page, "l 2 6")
    expect(page.locator("#picker-options li", has_text="抢劫")).to_contain_text(["263", "269"])
    press(page, "Escape l 3 5 6 Shift+Enter")
    expect(page.locator("#answer-articles")).to_have_text("393, 356")


FIND_WORDS = """(words) => {
  const walker = document.createTreeWalker(document.getElementById("fact"), NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(words));
  const range = document.createRange();
  const start = walker.currentNode.data.indexOf(words);
  range.setStart(walker.currentNode, start);
  range.setEnd(walker.currentNode, start + words.length);
  return range.getBoundingClientRect().toJSON();
}"""


def test_a_mouse_span_after_astral_characters_and_crlf(page_for, analyst, add_cases):
    fact = "被告人𠮷某发出😀表情。\r\n次日，\r\n𠮷某翻窗进入仓库窃得电缆。"
    [case] = add_cases([CaseRecord(fact)])
    give_prediction(
        case, {"盗窃": 0.9, "诈骗": 0.1}, {"criminal": "被告人𠮷某", "behavior": "𠮷某翻窗进入仓库窃得电缆"}
    )
    page = page_for(analyst)
    page.goto("/queue/")
    shows(page, case)
    expect(page.locator("#fact .evidence.behavior")).to_have_text("𠮷某翻窗进入仓库窃得电缆")
    box = page.evaluate(FIND_WORDS, "电缆")
    middle = box["top"] + box["height"] / 2
    page.mouse.move(box["left"] + 1, middle)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, middle, steps=4)
    page.mouse.up()
    page.locator("#marking").get_by_role("button", name="Target").click()
    expect(page.locator("#fact .evidence.target")).to_have_text("电缆")
    page.locator('[data-action="only"][data-value="target"]').click()
    expect(page.locator("#fact .evidence")).to_have_text(["电缆"])
    press(page, "Shift+X")
    expect(page.locator("#answer-evidence .count")).to_have_text(["Criminal 1", "Behavior 1"])
    press(page, "u")
    press(page, "Enter")
    expect(page.get_by_text("This queue is done")).to_be_visible()
    marked = {element: fact[start:end] for element, start, end in Review.objects.get().evidence}
    assert marked == {"criminal": "被告人𠮷某", "behavior": "𠮷某翻窗进入仓库窃得电缆", "target": "电缆"}


def test_keys_do_nothing_while_composing_or_held_down(page_for, analyst, cases):
    page = page_for(analyst)
    page.goto("/queue/")
    shows(page, cases[0])
    for state in ({"isComposing": True}, {"keyCode": 229}, {"repeat": True}, {"ctrlKey": True}):
        page.dispatch_event("#workbench", "keydown", {"key": "2", "code": "Digit2"} | state)
    expect(page.locator("#answer-charges")).to_have_text("单位行贿")
    page.dispatch_event("#workbench", "keydown", {"key": "@", "code": "Digit2", "shiftKey": True})
    expect(page.locator("#answer-charges")).to_have_text("单位行贿；行贿")
    expect(page.locator("#answer-articles")).to_have_text("393, 389")
    press(page, "c")
    page.dispatch_event("#picker-query", "keydown", {"key": "Enter", "isComposing": True})
    expect(page.locator("#picker")).to_be_visible()


def test_skip_flag_and_save_can_each_be_undone(page_for, analyst, cases, check_accessibility):
    page = page_for(analyst, color_scheme="dark")
    page.goto("/queue/")
    shows(page, cases[0])
    press(page, "s")
    shows(page, cases[1])
    press(page, "f")
    page.keyboard.type("two facts in one")
    press(page, "Enter")
    shows(page, cases[2])
    assert Review.objects.get().comment == "two facts in one"
    press(page, "2 Enter")
    shows(page, cases[3])

    press(page, "u")
    shows(page, cases[2])
    expect(page.locator("#answer-charges")).to_have_text("行贿")
    expect(page.locator("#history")).to_contain_text("Reverted to not reviewed")
    check_accessibility(page)
    press(page, "u u")
    shows(page, cases[1])
    press(page, "u")
    shows(page, cases[0])
    assert set(CaseState.objects.values_list("status", flat=True)) == {Status.UNREVIEWED}
    press(page, "?")
    check_accessibility(page)


def test_markup_stays_text(page_for, analyst, add_cases):
    markup = '<img src=x onerror="document.title=1"></script><b>粗</b>'
    record = CaseRecord(f"被告人盗窃{markup}。", markup, Labels(("盗窃",)), (), markup, markup, "", markup, markup)
    case, _ = add_cases([record, CaseRecord(f"被告人盗窃{markup}两次。", labels=Labels(("盗窃",)))])
    page = page_for(analyst)
    page.goto(f"/cases/{case.pk}/")
    shows(page, case)
    press(page, "j r f")
    page.keyboard.insert_text(markup)
    press(page, "Enter")
    expect(page).not_to_have_url(re.compile(f"/cases/{case.pk}/"))
    page.go_back()
    shows(page, case)
    expect(page.locator("#similar")).to_contain_text(markup)
    press(page, "d")
    for place in ("#fact", "#history", "#judgment"):
        expect(page.locator(place)).to_contain_text(markup)
    expect(page.locator("main img, main b")).to_have_count(0)
    page.goto(f"/cases/{case.pk}/report/")
    expect(page.locator(".fact")).to_have_text(record.fact)
    expect(page.locator("main img, main b")).to_have_count(0)
