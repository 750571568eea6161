"""The named ways to train."""

from collections.abc import Iterable
from typing import Any, Final

from predictor.settings import CeenSettings, DpcnnSettings, Recipe, SettingError, TextSettings, with_options

DEFAULT_RECIPE: Final = "fusion"


def _as_published(network: str) -> dict[str, Any]:
    """Turns off what LegalAI adds to both papers, and sets what the two share."""
    additions = ("decay_rate", "averaging", "label_features", "term_features", "ordinal_term")
    return {
        **{f"{network}.{name}": False for name in additions},
        **{f"{network}.{name}": value for name, value in [("epochs", 16), ("batch_size", 128), ("dropout", 0.5)]},
        f"{network}.weight_decay": 0,
        f"{network}.word_dropout": 0,
        "text.mask_answers": False,
        "words.size": 200,
        "words.min_cases": 25,
        "words.max_words": 200_000,
        "words.characters": False,
        "decoding.joint": False,
        "decoding.rare_boost": 0,
    }


_CEEN_PAPER = _as_published("ceen") | {
    **{f"text.{step}": False for step in ("remove_names", "money_intervals", "age_intervals")},
    **{f"ceen.{layer}_size": 256 for layer in ("word", "clause", "agent", "head")},
    **{f"ceen.{addition}": False for addition in ("shared_words", "shortcuts", "multi_label", "weak_evidence")},
    "text.unit": "sentence",
    "data.single_label": True,
    "data.min_words": 10,
    "data.min_label_cases": 100,
    "ceen.max_clauses": 15,
    "ceen.max_tokens": 1_000_000,
    "ceen.learning_rate": 1e-4,
    "ceen.agent_learning_rate": 1e-3,
    "ceen.alternate": True,
    "ceen.warm_up_epochs": 4,
    "ceen.reward_weight": 1,
    "ceen.selection_cost": 0,
    "ceen.evidence_weight": 0,
    "decoding.thresholds": False,
}
_DPCNN_PAPER = _as_published("dpcnn") | {
    "dpcnn.channels": 250,
    "dpcnn.pool_every_level": False,
    "dpcnn.max_tokens": 512,
    "dpcnn.learning_rate": 1e-3,
}
_CEEN_BERT = {
    "text.segmenter": "jieba",  # only for the placeholders: the encoder has its own tokens
    "text.unit": "sentence",
    "ceen.encoder": "google-bert/bert-base-chinese",
    "ceen.epochs": 4,
    "ceen.batch_size": 16,
    "ceen.learning_rate": 1e-3,
    "ceen.agent_learning_rate": 1e-3,
    "ceen.word_dropout": 0,
}

RECIPES: Final[dict[str, Recipe]] = {
    "fusion": Recipe(
        "CEEN, DPCNN and an n-gram model together: the most accurate, with highlights",
        members=("ceen", "dpcnn", "ngrams"),
        text=TextSettings(segmenter="jieba"),
        ceen=CeenSettings(epochs=8, adversarial_step=6, evidence_weight=2.0),
        dpcnn=DpcnnSettings(adversarial_step=6, keyword_channels=512),
    ),
    "ceen": Recipe("CEEN alone: four agents select the clauses that show each criminal element", members=("ceen",)),
    "dpcnn": Recipe("DPCNN alone, on discretized text: the quickest, with no highlights", members=("dpcnn",)),
    "ceen-paper": with_options(Recipe("CEEN with its paper's settings and data filter", ("ceen",)), _CEEN_PAPER),
    "dpcnn-paper": with_options(Recipe("DPCNN as its paper describes it", ("dpcnn",)), _DPCNN_PAPER),
    "ceen-bert": with_options(Recipe("CEEN on a pretrained encoder; it needs a GPU", ("ceen",)), _CEEN_BERT),
}


def chosen_recipe(name: str, epochs: int | None = None, changes: Iterable[str] = ()) -> Recipe:
    """Each change reads KEY=VALUE."""
    if name not in RECIPES:
        raise SettingError(f"There is no recipe {name}. The recipes are: {', '.join(RECIPES)}.")
    options: dict[str, Any] = {} if epochs is None else {"ceen.epochs": epochs, "dpcnn.epochs": epochs}
    return with_options(RECIPES[name], options | dict(change.partition("=")[::2] for change in changes))
