import json
import shutil

import pytest

from predictor.bundle import BundleError, read_manifest, text_hash, training_hashes, write_bundle
from predictor.inference import Predictor
from predictor.vocabulary import is_public


@pytest.fixture
def copy(fusion_bundle, tmp_path):
    return shutil.copytree(fusion_bundle, tmp_path / "copy")


def edit_manifest(path, **changes):
    (path / "manifest.json").write_text(json.dumps(read_manifest(path) | changes))


def test_holds_only_json_and_safetensors(fusion_bundle):
    assert {file.suffix for file in fusion_bundle.iterdir()} == {".json", ".safetensors"}
    manifest = read_manifest(fusion_bundle)
    assert (manifest["recipe"], manifest["scores"]["cases"]) == ("fusion", 60)


def test_records_the_texts_it_saw_and_no_test_case(fiction, fusion_bundle):
    hashes = training_hashes(fusion_bundle)
    trained, fitted, tested = (fiction.cases(1, start)[0]["text"] for start in (0, 200, 400))
    assert text_hash(trained + "\r\n") in hashes and text_hash(fitted) in hashes
    assert text_hash(tested) not in hashes


@pytest.mark.parametrize("name", ["manifest.json", "weights.safetensors", "vocabulary.json", "catalog.json"])
def test_a_damaged_or_missing_file_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:-9])
    with pytest.raises(BundleError, match=f"damaged: {name}"):
        Predictor.load(copy)
    (copy / name).unlink()
    with pytest.raises(BundleError, match=f"cannot be read: {name}"):
        Predictor.load(copy)


def test_a_newer_format_asks_for_an_upgrade(copy):
    edit_manifest(copy, format=99)
    with pytest.raises(BundleError, match="newer LegalAI"):
        Predictor.load(copy)


def test_weights_must_fit_the_manifest(copy):
    edit_manifest(copy, charges=["盗窃"])
    with pytest.raises(BundleError, match="does not fit"):
        Predictor.load(copy)


def test_never_overwrites_a_bundle(copy):
    with pytest.raises(BundleError, match="already exists"):
        write_bundle(copy, {}, {})
    assert read_manifest(copy)["recipe"] == "fusion"


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(ValueError, match="JSON"):
        write_bundle(tmp_path / "model", {"scores": float("nan")}, {})
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("word", ["张伟", "孟华杰", "北京市", "柳树屯村", "13800000000", "二〇一九", "zhangsan"])
def test_vocabulary_refuses_names_places_and_numbers(word):
    assert not is_public(word, "")


@pytest.mark.parametrize("word", ["窃取", "海洛因", "<money_7>", "林木"])
def test_vocabulary_keeps_ordinary_and_legal_words(word):
    assert is_public(word, "滥伐林木")
