import json
import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.cases.models import Case, CaseState, Status
from annotation.cases.rows import excerpt
from annotation.formats.records import CaseRecord, Labels
from annotation.predictions.services import predict_cases
from annotation.reviews.services import save_review, set_double_review_percent


def listed(reply):
    return [Case(pk=row.number) for row in reply.context["rows"]]


def levels(reply):
    return [message.level_tag for message in reply.context["messages"]]


def test_search_shows_the_match_as_text(analyst, client_for, add_cases):
    found, _ = add_cases([CaseRecord("前情" * 200 + "𠮷某写下<b>字样</b>。"), CaseRecord("别的事实。")])
    reply = client_for(analyst).get("/cases/", {"q": "下<b>"})
    assert listed(reply) == [found]
    assert "𠮷某写<mark>下&lt;b&gt;</mark>字样&lt;/b&gt;" in reply.text


@settings(derandomize=True, max_examples=60)
@given(st.text("盗窃𠮷<>&\n", max_size=300), st.text("盗窃𠮷<&", max_size=3))
def test_an_excerpt_is_a_part_of_the_fact_and_marks_any_match(fact, query):
    markup = excerpt(fact, query)
    assert unescape(re.sub("<[^>]*>", "", markup)).strip("…") in fact
    marked = set(map(unescape, re.findall("<mark>(.*?)</mark>", markup)))
    assert marked == ({query} if query and query in fact else set())


def test_filters_order_and_page_are_in_the_url_and_reach_the_queue(analyst, client_for, add_cases):
    cases = add_cases(208)
    reply = client_for(analyst).get("/cases/?article=264&sort=-id&page=2")
    assert listed(reply) == [cases[4], cases[0]]
    assert 'href="/queue/?article=264&amp;sort=-id"' in reply.text
    assert f'href="{reverse("case", args=[cases[0].pk])}?article=264&amp;sort=-id"' in reply.text


def test_the_filters_follow_the_language_the_url_and_the_team(analyst, client_for, make_user, add_cases):
    add_cases(2)
    client = client_for(analyst)
    assert "Reviewed by" in client.get("/cases/").text
    assert "Reviewed by" not in client.get("/cases/", headers={"Accept-Language": "zh-hans"}).text
    assert 'value="某事"' in client.get("/cases/?q=某事").text
    assert "某事" not in client.get("/cases/").text
    newcomer = make_user("newcomer")
    assert f'<option value="{newcomer.pk}">newcomer</option>' in client.get("/cases/").text


@pytest.mark.parametrize("query", ["charge=不存在", "status=nonsense", "min_confidence=80", "q=%00"])
def test_a_bad_filter_selects_nothing(admin, client_for, add_cases, query):
    add_cases(4)
    client = client_for(admin)
    reply = client.get(f"/cases/?{query}")
    assert (reply.status_code, listed(reply)) == (400, [])
    assert list(reply.context["form"].errors) == [query.split("=")[0]]
    client.post(f"/cases/delete/?{query}", {"scope": "all", "confirmed": 4})
    assert Case.objects.count() == 4


def test_the_list_does_not_give_away_a_blind_review(admin, analyst, reviewer, client_for, add_cases):
    (case,) = add_cases([CaseRecord("某甲拿走了某乙的东西。")])
    set_double_review_percent(percent=100, user=admin)
    save_review(case=case, author=analyst, labels=Labels(charges=("抢夺",), months=40), base_revision=0)
    client = client_for(reviewer)
    table = client.get("/cases/").text.partition("<tbody>")[2]
    assert case.fact in table
    assert "抢夺" not in table
    for query in ("charge=抢夺", "article=267", "term=6"):
        assert listed(client.get(f"/cases/?{query}")) == []
    export = client.post("/cases/export/", {"scope": "all", "format": "cail"})
    assert json.loads(export.getvalue())["meta"]["accusation"] == []

    save_review(case=case, author=reviewer, labels=Labels(charges=("抢夺",), months=40), base_revision=1)
    assert "抢夺" in client.get("/cases/").text.partition("<tbody>")[2]


def test_queries_do_not_grow_with_the_rows(admin, client_for, add_cases, live_model):
    cases, client = add_cases(12), client_for(admin)
    predict_cases(cases=cases, version=live_model)
    client.post("/cases/accept/", {"scope": "ticked", "ids": [case.pk for case in cases[:6]]})
    client.post("/cases/assign/", {"scope": "all", "assignee": admin.pk}, follow=True)
    counts = []
    for query, rows in (("?charge=盗窃", 3), ("", 12)):
        with CaptureQueriesContext(connection) as queries:
            reply = client.get(f"/cases/{query}")
        assert reply.text.count('<progress class="model"') == rows
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_accepting_ticked_rows_reports_those_it_left(analyst, client_for, add_cases):
    labelled, unticked = add_cases(2)
    (bare,) = add_cases([CaseRecord("没有标签的事实。")])
    reply = client_for(analyst).post("/cases/accept/", {"scope": "ticked", "ids": [labelled.pk, bare.pk]}, follow=True)
    assert list(Case.objects.filter(state__status=Status.REVIEWED)) == [labelled]
    assert unticked in listed(reply)
    assert levels(reply) == ["success", "warning"]


def test_accepting_a_whole_filter_asks_first(analyst, client_for, add_cases):
    add_cases(8)
    client, reviewed = client_for(analyst), CaseState.objects.filter(status=Status.REVIEWED)
    assert client.post("/cases/accept/?article=264", {"scope": "all"}).context["count"] == 2
    assert not reviewed.exists()
    assert client.post("/cases/accept/?article=264", {"scope": "all", "confirmed": 2}).url == "/cases/?article=264"
    assert reviewed.count() == 2


@pytest.mark.parametrize("fields", [{}, {"scope": "ticked"}, {"scope": "ticked", "ids": "9" * 30}])
def test_no_ticked_row_never_means_every_case(admin, client_for, add_cases, fields):
    add_cases(4)
    assert set(levels(client_for(admin).post("/cases/delete/", fields | {"confirmed": 4}, follow=True))) == {"error"}
    assert Case.objects.count() == 4


def test_reviewers_assign_and_unassign(analyst, reviewer, client_for, add_cases):
    add_cases(8)
    fields, assigned = {"scope": "all", "assignee": analyst.pk}, CaseState.objects.filter(assignee=analyst)
    assert client_for(analyst).post("/cases/assign/", fields).status_code == 403
    client_for(reviewer).post("/cases/assign/?charge=盗窃", fields)
    assert assigned.count() == 2
    client_for(reviewer).post("/cases/assign/", {"scope": "all"})
    assert not assigned.exists()


def test_export_streams_just_the_selection(analyst, client_for, add_cases):
    cases, client = add_cases(8), client_for(analyst)
    for fields, expected in (({"scope": "all"}, cases[::4]), ({"scope": "ticked", "ids": [cases[4].pk]}, [cases[4]])):
        reply = client.post("/cases/export/?charge=盗窃", fields | {"format": "cail"})
        assert reply.streaming
        assert [json.loads(line)["fact"] for line in reply.getvalue().splitlines()] == [case.fact for case in expected]


def test_deletion_needs_an_admin_who_confirmed_just_this_many(admin, reviewer, client_for, add_cases):
    add_cases(8)
    client, url = client_for(admin), "/cases/delete/?charge=盗窃"
    assert client_for(reviewer).post(url, {"scope": "all", "confirmed": 2}).status_code == 403
    assert client.post(url, {"scope": "all"}).context["count"] == 2
    add_cases([CaseRecord("又一起盗窃。", labels=Labels(charges=("盗窃",)))])
    assert client.post(url, {"scope": "all", "confirmed": 2}).context["changed"]
    assert Case.objects.count() == 9
    client.post(url, {"scope": "all", "confirmed": 3})
    assert Case.objects.count() == 6
