import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictor.schema import Fact
from predictor.text import TextOptions, preparation, prepare, prepare_many
from predictor.text.clauses import split_clauses

JIEBA = TextOptions(segmenter="jieba")
STORY = "2019年4月2日，被告人林某某（17岁）在𠮷祥路😀窃得现金12，345.60元。\r\n后  逃离\0现场。"
FRAGMENTS = [
    *"，。；\r\n \0𠮷〇😀×某,.1５a元罪犯”",
    "被告人",
    "王",
    "盗窃",
    "构成",
    "建议",
    "判处",
    "三年",
    "第二条",
    "\ud800",
]
awkward_texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), min_size=1, max_size=30).map("".join)


def clause_texts(text, options=JIEBA):
    return [text[clause.start : clause.end] for clause in prepare(Fact(text), options).clauses]


@pytest.mark.parametrize("segmenter", ["jieba", "thulac"])
def test_tokens_point_at_their_source(segmenter, capsys):
    prepared = prepare(Fact(STORY), TextOptions(segmenter=segmenter))
    source = {token: STORY[start:end] for token, (start, end) in zip(prepared.tokens, prepared.offsets, strict=True)}
    assert source["<date>"] == "2019年4月2日"
    assert source["<name>"] == "林某某"
    assert source["<age_minor>"] == "17岁"
    assert source["<money_8>"] == "12，345.60元"
    assert source["😀"] == "😀"
    assert prepared.offsets[-1] == (len(STORY) - 1, len(STORY))
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("segmenter", ["jieba", "thulac"])
@settings(derandomize=True, deadline=None, max_examples=200)
@given(text=awkward_texts)
def test_any_text_is_covered_in_order(segmenter, text):
    prepared = prepare(Fact(text), TextOptions(segmenter=segmenter))
    assert len(prepared.tokens) == len(prepared.offsets) > 0
    assert all(0 <= start < end <= len(text) for start, end in prepared.offsets)
    assert all(left[1] <= right[0] for left, right in pairwise(prepared.offsets))
    covered = {position for start, end in prepared.offsets for position in range(start, end)}
    assert all(position in covered for position, character in enumerate(text) if character.isalnum())
    indexes = [index for clause in prepared.clauses for index in range(clause.first_token, clause.stop_token)]
    assert indexes == list(range(len(prepared.tokens)))
    assert all(clause.first_token < clause.stop_token and clause.start < clause.end for clause in prepared.clauses)


def test_clauses_are_trimmed_and_agree_with_the_review_page():
    text = " 21:30他说：“拿来。”随后，拿走12，345.60元；\r\n  逃走 。"
    expected = ["21:30他说", "“拿来", "随后", "拿走12，345.60元", "逃走"]
    assert clause_texts(text) == [text[start:end] for start, end in split_clauses(text)] == expected
    assert clause_texts("先进屋，再拿包。后逃走！", replace(JIEBA, unit="sentence")) == ["先进屋，再拿包", "后逃走"]


@pytest.mark.parametrize("text", ["他拿走手机" * 700, "走" + "。" * 200], ids=["words", "marks"])
def test_a_long_clause_is_split_and_nothing_is_dropped(text):
    prepared = prepare(Fact(text), JIEBA)
    assert "".join(prepared.tokens) == text
    assert max(clause.stop_token - clause.first_token for clause in prepared.clauses) <= 60


def test_width_and_wrapping_change_nothing():
    clean = "被告人林某在城东一家超市的二楼趁店员不备盗窃ABC牌手机,价值3000元。"
    messy = "\ufeff　被告人林某在城东一家超市的二楼趁店员不备盗\r\n窃ＡＢＣ牌手机， 价值 ３０００ 元。\r\n"
    first, second = prepare(Fact(clean), JIEBA), prepare(Fact(messy), JIEBA)
    assert first.tokens == second.tokens
    assert [clause[2:] for clause in first.clauses] == [clause[2:] for clause in second.clauses]


def test_each_step_can_be_turned_off():
    options = replace(JIEBA, remove_names=False, money_intervals=False, age_intervals=False, mask_answers=False)
    text = "李某17岁时拿走500元构成盗窃罪"
    assert "".join(prepare(Fact(text), options).tokens) == text


def test_an_unknown_segmenter_is_refused():
    with pytest.raises(ValueError, match="Unknown segmenter 'ltp'"):
        TextOptions(segmenter="ltp")


def test_thulac_gives_the_same_from_many_threads():
    facts = [Fact("他趁无人之机拿走了柜台里的手机" * size) for size in range(1, 25)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda fact: prepare(fact, TextOptions()), facts)) == list(
            prepare_many(facts, TextOptions())
        )


def test_the_cache_replaces_the_segmenter_and_holds_no_text(tmp_path, monkeypatch):
    facts = [Fact(STORY), Fact(" "), Fact("他拿走了手机"), Fact(STORY, "林某某")]
    expected = [prepare(fact, JIEBA) for fact in facts]
    assert list(prepare_many(facts, JIEBA, cache_dir=tmp_path, workers=2)) == expected
    monkeypatch.setattr(preparation, "word_ends", lambda *_: pytest.fail("segmented again"))
    assert list(prepare_many(facts, JIEBA, cache_dir=tmp_path)) == expected
    assert not any("手机".encode() in path.read_bytes() for path in tmp_path.iterdir())
    with pytest.raises(pytest.fail.Exception):
        list(prepare_many(facts, TextOptions(segmenter="thulac"), cache_dir=tmp_path))


def test_prepare_many_streams():
    assert next(prepare_many((Fact(f"第{number}") for number in count()), JIEBA)).tokens == ["第", "<num>"]


def test_importing_loads_nothing_heavy():
    code = "import sys, predictor.text; print({'torch', 'thulac', 'rjieba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
