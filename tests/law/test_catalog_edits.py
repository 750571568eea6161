import pytest
from django.core.exceptions import ValidationError

from annotation.accounts.models import Action, AuditEvent
from annotation.law import services
from annotation.law.catalog import CurrentCatalog
from annotation.law.models import ElementEdit, StatuteText


@pytest.fixture
def edit(analyst):
    def edit_latest(article, charge="", **elements):
        revision = services.article_revision(article)
        return services.edit_elements(
            article=article, charge=charge, elements=elements, base_revision=revision, author=analyst
        )

    return edit_latest


def trained(charge, element):
    return CurrentCatalog().for_training()["charges"][charge]["elements"][element]


def test_an_edit_reaches_training_and_the_audit_log(edit, analyst):
    edit("264", criminal="organisation")
    assert CurrentCatalog().for_training()["articles"]["264"]["criminal"] == "organisation"
    assert trained("盗窃", "criminal") == "organisation"
    event = AuditEvent.objects.get(action=Action.CATALOG_EDIT)
    assert (event.user, event.detail) == (analyst, {"edited": "264", "criminal": "organisation"})


def test_only_what_changes_stops_being_model_labelled(edit):
    edit("264", **CurrentCatalog().article_elements("264") | {"criminal": "organisation"})
    catalog = CurrentCatalog()
    assert catalog.is_edited("264", "criminal")
    assert not catalog.is_edited("264", "behavior")


def test_an_override_outlives_the_articles_edit_until_it_is_cleared(edit):
    edit("264", "盗窃", criminal="state-functionary")
    edit("264", criminal="organisation")
    assert trained("盗窃", "criminal") == "state-functionary"
    edit("264", "盗窃", criminal="")
    assert trained("盗窃", "criminal") == "organisation"


@pytest.mark.parametrize(
    ("article", "charge", "elements"),
    [
        ("264", "", {"criminal": "stealing"}),
        ("264", "", {"criminal": ""}),
        ("264", "", {"criminal": "organisation", "behavior": "unknown"}),
        ("264", "诈骗", {"criminal": "organisation"}),
        ("999", "", {"criminal": "organisation"}),
    ],
)
def test_a_bad_edit_changes_nothing(edit, article, charge, elements):
    with pytest.raises(ValidationError):
        edit(article, charge, **elements)
    assert not ElementEdit.objects.exists()


def test_merges_chain_and_cannot_form_a_loop(edit, analyst):
    one, two = (
        services.add_class(element="behavior", name_zh=zh, name_en=en, author=analyst).key
        for zh, en in (("扒窃", "Pickpocketing"), ("偷摸", "偷摸"))
    )
    edit("266", behavior=one)
    services.merge_classes(element="behavior", key=one, into=two, author=analyst)
    services.merge_classes(element="behavior", key=two, into="stealing", author=analyst)
    assert trained("诈骗", "behavior") == "stealing"
    assert not {one, two} & set(CurrentCatalog().for_training()["element_classes"]["behavior"])
    for key, into in (("stealing", one), ("stealing", "stealing")):
        with pytest.raises(ValidationError):
            services.merge_classes(element="behavior", key=key, into=into, author=analyst)
    with pytest.raises(ValidationError):
        edit("264", behavior=one)


@pytest.mark.parametrize(("zh", "en"), [("单位", "Company"), ("公司", "ORGANISATION")])
def test_a_class_name_is_used_once(analyst, zh, en):
    with pytest.raises(ValidationError):
        services.add_class(element="criminal", name_zh=zh, name_en=en, author=analyst)


def test_a_later_statute_replaces_only_the_articles_it_has(db):
    services.store_statute(texts={"264": "旧文", "266": "不变"}, user=None)
    assert services.store_statute(texts={"264": "新文"}, user=None) == 1
    assert dict(StatuteText.objects.values_list("article", "text")) == {"264": "新文", "266": "不变"}
