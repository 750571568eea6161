import pytest

from annotation.cases.models import Case
from annotation.formats.records import MAX_FACT_LENGTH
from tests.fiction import JUDGMENT, fictional_records


def test_a_prediction_has_every_field_and_stores_nothing(api_for, analyst, live_model):
    text = " 𠮷\r\n" + fictional_records(1)[0].fact
    reply = api_for(analyst).post("/api/v1/predict/", {"text": text, "defendant": "赵某"}).json()
    assert list(reply) == ["text", "defendant", "articles", "charges", "term", "elements", "quantities", "warnings"]
    assert (reply["text"], reply["defendant"], reply["charges"][0]["label"]) == (text, "赵某", "盗窃")
    [money] = reply["quantities"]
    assert text[money["start"] : money["end"]].endswith(f"{money['value']:.0f}元")
    assert not Case.objects.exists()


def test_a_judgment_gives_one_prediction_per_defendant_and_hides_its_verdict(api_for, analyst, live_model):
    api = api_for(analyst)
    replies = api.post("/api/v1/predict/batch/", {"cases": [{"text": JUDGMENT}, {"text": "某人窃得手机。"}]}).json()
    assert [reply["defendant"] for reply in replies] == ["赵某", "钱某", None]
    assert "有期徒刑" not in replies[0]["text"]
    assert api.post("/api/v1/predict/", {"text": JUDGMENT, "defendant": "钱某"}).json()["defendant"] == "钱某"
    assert "赵某、钱某" in api.post("/api/v1/predict/", {"text": JUDGMENT, "defendant": "孙某"}).json()["defendant"][0]


@pytest.mark.parametrize("text", ["", " \n", "某" * (MAX_FACT_LENGTH + 1)], ids=["empty", "blank", "too long"])
def test_unusable_text_is_refused(api_for, analyst, live_model, text):
    reply = api_for(analyst).post("/api/v1/predict/", {"text": text})
    assert (reply.status_code, list(reply.json())) == (400, ["text"])


def test_without_a_model_the_reply_says_so(api_for, analyst):
    reply = api_for(analyst).post("/api/v1/predict/", {"text": "某人窃得手机。"})
    assert reply.status_code == 409
    assert "No model is live" in reply.json()["detail"]


def test_a_civil_judgment_is_predicted_with_a_warning(api_for, analyst, live_model):
    text = "云溪县人民法院\n民事判决书\n原告赵某诉被告钱某借贷纠纷一案。本院认为，借款属实。判决如下：被告还款。"
    reply = api_for(analyst).post("/api/v1/predict/", {"text": text}).json()
    assert reply["text"] == text
    assert "out_of_scope" in [warning["code"] for warning in reply["warnings"]]
