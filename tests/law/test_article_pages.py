import pytest

from annotation.formats.records import CaseRecord, Labels
from annotation.law import services
from annotation.law.catalog import CurrentCatalog
from annotation.law.models import ClassMerge
from annotation.law.seed import load_seed
from annotation.predictions.models import ModelVersion


@pytest.fixture
def client(analyst, client_for):
    return client_for(analyst)


@pytest.mark.parametrize(
    ("query", "number"),
    [
        ("第一百三十三条之一", "133-1"),
        ("２６４", "264"),
        ("盗窃罪", "264"),
        ("WXJS", "133-1"),
        ("theft", "264"),
        ("虚构的条文", "266"),
    ],
)
def test_search_finds_an_article(client, query, number):
    services.store_statute(texts={"266": "这是虚构的条文。"}, user=None)
    found = list(client.get("/articles/", {"q": query}).context["page"])
    assert number in found
    assert len(found) < 20


def test_a_chapter_lists_only_its_articles(client):
    assert [number for number in client.get("/articles/?chapter=1").context["page"] if number > "113"] == []
    assert "102" in client.get("/articles/?chapter=1").context["page"]


def test_every_kind_of_article_has_a_page(client):
    articles = load_seed().articles
    unannotated = next(number for number, article in articles.items() if not article.elements)
    for number in (next(iter(articles)), "115", "383", unannotated, next(reversed(articles))):
        assert client.get(f"/articles/{number}/").status_code == 200
    assert client.get("/articles/999/").status_code == 404


def test_a_former_name_shows_its_successor(client):
    entry = client.get("/articles/115/").text.partition(">过失投毒<")[2].partition("</li>")[0]
    assert ">过失投放危险物质</a>" in entry


def test_an_edit_touches_cases_labelled_with_the_article_or_its_charge(client, add_cases):
    labels = [Labels(("盗窃",), ("264",)), Labels(("盗窃",)), Labels(articles=("264",)), Labels(("诈骗",)), Labels()]
    add_cases([CaseRecord(f"事实{number}", labels=each) for number, each in enumerate(labels)])
    assert client.get("/articles/264/").context["cases"] == 3


def test_a_stale_edit_is_refused_and_shows_both_versions(client, reviewer, client_for):
    client_for(reviewer).post("/articles/264/", {"base_revision": 0, "criminal": "organisation"})
    reply = client.post("/articles/264/", {"base_revision": 0, "criminal": "state-functionary"})
    assert reply.status_code == 409
    assert [each.key for _, each in reply.context["chosen"]] == ["state-functionary"]
    assert [(edit.author, edit.after) for edit, *_ in reply.context["history"]] == [(reviewer, "organisation")]
    assert CurrentCatalog().article_elements("264")["criminal"] == "organisation"


def test_comparing_marks_the_elements_that_differ(client):
    rows = client.get("/articles/compare/", {"a": "第232条", "b": "过失致人死亡罪"}).context["rows"]
    assert "intentionality" in [one.element for one, other in rows if one.value != other.value]
    assert list(client.get("/articles/compare/", {"a": "264", "b": "盗窃；诈骗"}).context["form"].errors) == ["b"]


def test_identical_elements_follow_edits(client):
    def groups():
        return [{each.name for each in group} for group in client.get("/articles/identical/").context["articles"]]

    assert not any({"264", "266"} <= group for group in groups())
    client.post("/articles/266/", {"base_revision": 0, **CurrentCatalog().article_elements("264")})
    assert any({"264", "266"} <= group for group in groups())


def test_confusions_are_the_live_models(client):
    for status, gold in (("retired", "诈骗"), ("live", "故意杀人")):
        scores = {"confusions": [{"gold": gold, "predicted": "过失致人死亡", "cases": 3}]}
        ModelVersion.objects.create(recipe="ceen", status=status, bundle=status, scores=scores)
    (row,) = client.get("/articles/confusions/").context["rows"]
    assert (row["gold"].article, row["predicted"].article, row["cases"]) == ("232", "233", 3)
    assert "intentionality" in row["differing"]


def test_a_merge_says_what_it_touches_before_it_is_made(client, add_cases):
    add_cases(8)
    url, fields = "/articles/classes/behavior/merge/", {"key": "stealing", "into": "embezzling"}
    assert client.post(url, fields).context["cases"] == 2
    assert not ClassMerge.objects.exists()
    client.post(url, fields | {"confirmed": ""})
    assert CurrentCatalog().charge_elements("盗窃")["behavior"] == "embezzling"
