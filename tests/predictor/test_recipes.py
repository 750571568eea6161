import os
import subprocess
import sys

import pytest
import safetensors.torch
import torch

from predictor.bundle import read_manifest
from predictor.inference import Predictor
from predictor.recipes import RECIPES, chosen_recipe
from predictor.schema import Fact
from predictor.settings import SettingError

QUICK = {"ceen.epochs": 2, "dpcnn.epochs": 1}


@pytest.mark.parametrize(
    ("recipe", "options"),
    [
        ("ceen-paper", {"data.min_label_cases": 1, "ceen.epochs": 3, "ceen.warm_up_epochs": 1}),
        ("dpcnn-paper", {}),
        ("ceen", {"ceen.extractor": False, "ceen.discriminator": False}),
        ("ceen", {"ceen.elements": "target,behavior", "ceen.head": "topjudge"}),
        ("dpcnn", {f"text.{step}": False for step in ("remove_names", "money_intervals", "age_intervals")}),
    ],
)
def test_each_published_setting_and_ablation_trains_and_predicts(fiction, recipe, options):
    cases = fiction.cases(10)
    bundle = fiction.train(cases, recipe, QUICK | options)
    [prediction] = Predictor.load(bundle).predict([Fact(cases[0]["text"])])
    assert len(prediction["charges"]) == 5
    if "ceen.elements" in options:
        assert prediction["elements"]["criminal"]["evidence"] == []


@pytest.fixture
def small_encoder(fiction, tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    tokens = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({c for case in fiction.cases(30) for c in case["text"]}),
    ]
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    BertModel(
        BertConfig(vocab_size=len(tokens), max_position_embeddings=34, initializer_range=0.1, **sizes)
    ).save_pretrained(tmp_path)
    BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(tmp_path)
    return tmp_path


def test_ceen_bert_learns_reads_past_its_window_and_needs_no_download(fiction, small_encoder):
    options = {
        "ceen.encoder": str(small_encoder),
        "ceen.encoder_learning_rate": 0.002,
        "ceen.learning_rate": 0.003,
        "text.unit": "clause",
    }
    bundle = fiction.train(
        fiction.cases(60) + fiction.cases(50, 100, split="valid"), "ceen-bert", options | {"ceen.epochs": 8}
    )
    assert read_manifest(bundle)["scores"]["charge"]["top1"] > 0.6  # chance is 0.2
    for file in small_encoder.iterdir():
        file.unlink()
    padding = "附近没有其他人" * 8 + "，随后离开现场，" * 6
    facts = [Fact(padding + act) for act in ("撬开房门窃取现金", "虚构工程骗取保证金")]
    predictor = Predictor.load(bundle)
    together = predictor.predict(facts)
    assert together[0]["charges"] != together[1]["charges"]
    alone = predictor.predict(facts[:1])[0]["charges"][0]["probability"]
    assert alone == pytest.approx(together[0]["charges"][0]["probability"], abs=0.001)


def test_a_folder_that_holds_no_encoder_is_named(fiction, tmp_path):
    with pytest.raises(SettingError, match="cannot be loaded"):
        fiction.train(fiction.cases(5), "ceen-bert", {"ceen.encoder": str(tmp_path)})


def test_two_processes_give_the_weights_of_one(fiction, tmp_path):
    # Nothing random that each process would draw for itself: no dropout, and no sampled selections.
    exact = {"dropout": 0, "mixed_precision": False, "learning_rate": 0.002}
    options = {f"{network}.{key}": value for network in ("ceen", "dpcnn") for key, value in exact.items()}
    options |= {"ceen.epochs": 1, "dpcnn.epochs": 2, "ceen.extractor": False, "words.skip_gram": True}
    cases = fiction.cases(21)  # the last batch has one case, which leaves a process with none
    launch = ["-m", "worker.training.tethered", str(os.getpid()), "train", fiction.snapshot(cases), tmp_path / "two"]
    done = subprocess.run(
        [sys.executable, *launch, "--set", *(f"{key}={value}" for key, value in (fiction.small | options).items())],
        env=os.environ | {"LEGALAI_TRAINING_PROCESSES": "2", "GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
        process_group=0,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count('"member": "ceen"') == 1
    one, two, other_seed = (
        safetensors.torch.load_file(bundle / "weights.safetensors")
        for bundle in (
            fiction.train(cases, options=options),
            tmp_path / "two",
            fiction.train(cases, options=options, seed=1),
        )
    )

    def distance(weights):
        networks = [name for name in one if name.startswith(("members.ceen", "members.dpcnn")) and one[name].numel()]
        return max((one[name] - weights[name]).float().abs().mean() for name in networks)

    assert distance(two) < 0.002 < 0.1 < distance(other_seed)


@pytest.mark.parametrize("name", RECIPES)
def test_a_fraction_can_be_set_in_every_recipe(name):
    recipe = chosen_recipe(name, changes=["ceen.adversarial_step=0", "dpcnn.adversarial_step=0.5"])
    assert (recipe.ceen.adversarial_step, recipe.dpcnn.adversarial_step) == (0, 0.5)
