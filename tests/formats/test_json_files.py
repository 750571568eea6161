import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.formats.records import MAX_FACT_LENGTH, CaseRecord, Labels, Refusal, Span

TEXT = "周明醉酒后驾驶汽车，被民警查获。"
TERM = {"death_penalty": False, "imprisonment": 2, "life_imprisonment": False}
META = {
    "relevant_articles": [133, 133],
    "accusation": ["危险驾驶"],
    "criminals": ["周明"],
    "term_of_imprisonment": TERM,
}
RECORD = {"fact": TEXT, "meta": META}
CASE = CaseRecord(TEXT, "周明", Labels(("危险驾驶",), ("133-1",), 2))


def line(record):
    return json.dumps(record, ensure_ascii=False) + "\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        line(RECORD) * 2,
        (line(RECORD) + "\n").replace("\n", "\r\n") * 2,
        line([RECORD, RECORD]),
        json.dumps([RECORD, RECORD], indent=2, ensure_ascii=False),
        json.dumps(RECORD, indent=2) * 2,
        line({"data": [RECORD, RECORD]}),
    ],
)
def test_ways_to_save_json(read, text, encoding):
    assert read("cases.json", text.encode(encoding)) == [CASE, CASE]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_files_longer_than_the_sample_and_the_buffer(read, encoding):
    assert read("cases.json", line([RECORD] * 2000).encode(encoding)) == [CASE] * 2000


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"fact": "cut\n', "not valid JSON"),
        (b"[" * 5000 + b"\n", "not valid JSON"),
        (b"7\n", "JSON object"),
        (b'{"fact": "\xff\xff"}\n', "not valid text"),
        ({"meta": META}, "fact is missing"),
        ({"fact": 7}, "must be text"),
        ({"fact": "长" * (MAX_FACT_LENGTH + 1)}, "longer than 100,000"),
        ({"fact": TEXT, "meta": {"accusation": ["醉驾"]}}, "醉驾"),
        ({"fact": TEXT, "meta": {"relevant_articles": [999]}}, "999"),
        ({"fact": TEXT, "meta": {"criminals": ["周" * 201]}}, "longer than 200"),
        ({"fact": TEXT, "evidence": [{"element": "behavior", "start": 2, "end": 17}]}, "outside the text"),
        ({"fact": TEXT, "evidence": [{"element": "motive", "start": 2, "end": 5}]}, "motive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_refused_and_the_others_go_in(read, bad, cause):
    good = line(RECORD).encode()
    first, refusal, last = read("cases.jsonl", good + (bad if isinstance(bad, bytes) else line(bad).encode()) + good)
    assert first == last == CASE
    assert (refusal.file, refusal.line, last.line) == ("cases.jsonl", 2, 3)
    assert cause in refusal.cause


def test_an_array_that_is_cut_short_says_so(read):
    case, refusal = read("cases.json", "[" + line(RECORD))
    assert (case, "cut short" in refusal.cause) == (CASE, True)


def test_unstorable_characters_are_replaced_in_place(read):
    (case,) = read(
        "a.jsonl", '{"fact": "a\\u0000\\ud800bc", "evidence": [{"element": "target", "start": 3, "end": 5}]}'
    )
    assert (case.fact, case.labels.evidence) == ("a \ufffdbc", (Span("target", 3, 5),))


def test_each_defendant_gets_his_own_charges_and_spans(read):
    record = {
        "fact": TEXT,
        "meta": {"accusation": ["危险驾驶", "窝藏、包庇"], "criminals": ["周明", "吴远"], "term_of_imprisonment": TERM},
        "defendants": [{"name": "周明", "accusation": ["危险驾驶"]}, {"name": "吴远", "accusation": ["窝藏、包庇"]}],
        "evidence": [{"element": "behavior", "start": 2, "end": 9, "defendant": "周明"}],
    }
    assert read("cases.jsonl", line(record)) == [
        CaseRecord(TEXT, "周明", Labels(("危险驾驶",), evidence=(Span("behavior", 2, 9),)), ("周明", "吴远")),
        CaseRecord(TEXT, "吴远", Labels(("窝藏、包庇",)), ("周明", "吴远")),
    ]


def test_several_criminals_are_one_case(read):
    record = {"fact": TEXT, "meta": {"criminals": ["周明", "吴远"]}}
    assert read("cases.jsonl", line(record)) == [CaseRecord(TEXT, criminals=("周明", "吴远"))]


def test_a_whole_judgment_in_a_line_is_split_and_the_lines_labels_win(read, judgment, fact):
    record = {"text": judgment(), "defendants": [{"name": "周明", "term_of_imprisonment": TERM}]}
    (case,) = read("cases.jsonl", line(record))
    assert (case.fact, case.labels.charges, case.labels.months) == (fact, ("盗窃",), 2)


@pytest.mark.parametrize(
    "labels",
    [
        {"cats": ["盗窃罪"], "entities": [[3, 5, "behavior"]]},
        {"label": ["盗窃"], "entities": [{"id": 1, "label": "行为", "start_offset": 3, "end_offset": 5}]},
        {"罪名": "盗窃", "label": [[3, 5, "behavior"]]},
    ],
)
def test_doccano_counts_utf16_units(read, labels):
    (case,) = read("all.jsonl", line({"id": 1, "text": "𠮷某窃得手机", "Comments": [], **labels}))
    assert case.labels == Labels(("盗窃",), evidence=(Span("behavior", 2, 4),))


def annotation(charge, start=4, quote="窃得", **state):
    span = {"start": start, "end": start + 2, "text": quote, "labels": ["behavior"]}
    results = [{"from_name": "choice", "value": {"choices": [charge]}}, {"from_name": "label", "value": span}]
    return {"result": results, **state}


@pytest.mark.parametrize("start", [3, 4, 5])
def test_label_studio_gives_its_latest_annotation_at_the_quoted_words(read, start):
    annotations = [
        annotation("盗窃", start, updated_at="2024-02-01"),
        annotation("诈骗", updated_at="2024-01-01"),
        annotation("抢劫", updated_at="2024-03-01", was_cancelled=True),
    ]
    task = {"data": {"text": "𠮷某\r\n窃得手机"}, "annotations": annotations, "predictions": [annotation("抢夺")]}
    assert read("tasks.json", line([task]))[0].labels == Labels(("盗窃",), evidence=(Span("behavior", 4, 6),))


def test_a_span_that_quotes_other_words_is_refused(read):
    task = {"data": {"text": "周某在店内拿走手机"}, "annotations": [annotation("盗窃")]}
    assert "quotes “窃得”" in read("tasks.json", line([task]))[0].cause


KEYS = st.sampled_from(
    "fact meta data annotations result value labels choices defendants name evidence start end cats entities "  # noqa: SIM905
    "accusation criminals term_of_imprisonment fine date suspension not_guilty".split()
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["盗窃", "", "\x00\ud800", "behavior"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_record_is_read_or_refused_on_its_own_line(read, extra):
    *results, last = read("cases.jsonl", json.dumps({"text": TEXT, **extra}) + "\n" + line(RECORD))
    assert last == CASE
    assert {result.line for result in results} == {1}
    for result in results:
        stored = result.cause if isinstance(result, Refusal) else f"{result.fact}{result.defendant}"
        assert b"\x00" not in stored.encode()
