"""Everything that a recipe can set. `--set ceen.epochs=4` names a field by its dotted path."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from predictor.labels import ELEMENTS

MEMBERS = ("ceen", "dpcnn", "ngrams")
_Group = TypeVar("_Group")


class SettingError(ValueError):
    """An option that no recipe has, or a value that it cannot take."""


@dataclass(frozen=True)
class TextSettings:
    segmenter: str = "thulac"
    unit: str = "clause"
    remove_names: bool = True
    money_intervals: bool = True
    age_intervals: bool = True
    mask_answers: bool = True


@dataclass(frozen=True)
class DataSettings:
    """The papers' filters. They apply to the train and valid splits."""

    single_label: bool = False
    min_words: int = 0
    min_label_cases: int = 0
    top_articles: int = 0  # keep cases of the commonest articles only; 0 keeps all
    sample: int = 0  # train on this many cases; 0 trains on all


@dataclass(frozen=True)
class WordSettings:
    size: int = 128
    min_cases: int = 5
    max_words: int = 16_000
    characters: bool = True  # add the mean of a word's character vectors, so that unknown words mean something
    skip_gram: bool = True


@dataclass(frozen=True)
class NetworkSettings:
    epochs: int = 7
    batch_size: int = 32
    learning_rate: float = 3e-3
    weight_decay: float = 0.05
    decay_rate: bool = True  # warm up, then decay linearly
    averaging: bool = True  # keep a moving average of the weights
    dropout: float = 0.3
    word_dropout: float = 0.15
    adversarial_step: float = 0.0  # from the second epoch, each batch is read again with its words moved this far
    max_tokens: int = 384  # in training; prediction reads the whole fact
    max_clauses: int = 0  # likewise; 0 sets no limit
    mixed_precision: bool = True  # where the hardware has it
    head: str = "parallel"  # or "topjudge"
    head_size: int = 256
    label_features: bool = True  # charges share weights through their element classes and wording
    term_features: bool = True  # the term head sees the charge, the amounts and the sentencing factors
    ordinal_term: bool = True
    multi_label: bool = True  # add a yes-or-no loss for each label to the softmax loss
    teacher_weight: float = 0.5  # of a teacher's opinion beside the labels, in a run that has one


@dataclass(frozen=True)
class CeenSettings(NetworkSettings):
    elements: tuple[str, ...] = ELEMENTS
    encoder: str = ""  # a Hugging Face encoder's name or folder, in place of the word LSTMs
    encoder_learning_rate: float = 5e-5
    shared_words: bool = True
    word_size: int = 192
    clause_size: int = 128
    agent_size: int = 48
    shortcuts: bool = True  # a residual around the clause LSTM, and the whole fact for the heads
    extractor: bool = True
    discriminator: bool = True
    warm_up_epochs: int = 1
    alternate: bool = False  # agents and network take turns by epoch
    agent_learning_rate: float = 3e-3
    reward_weight: float = 0.1
    selection_cost: float = 0.2
    evidence_weight: float = 1.0
    weak_evidence: bool = True
    select_above: float = 0.5
    select_best_above: float = 0.15  # an element's likeliest clause needs less


@dataclass(frozen=True)
class DpcnnSettings(NetworkSettings):
    channels: int = 128
    blocks: int = 4
    keyword_channels: int = 0  # a wide layer on single words, pooled beside the pyramid
    pool_every_level: bool = True


@dataclass(frozen=True)
class NgramSettings:
    longest: int = 2
    min_cases: int = 4
    max_grams: int = 120_000
    max_weights: int = 1_500_000
    max_cases: int = 100_000  # the solver holds its cases in memory
    cost: float = 1.0
    definitions: bool = True  # also learn from each charge's name and element classes
    rare_boost: float = 0.7  # the power of how much rarer than common a charge is, which weighs its cases


@dataclass(frozen=True)
class DecodingSettings:
    joint: bool = True  # articles follow from charges through the catalog
    rare_boost: float = 0.25  # the logits that a charge gains for each e-fold fewer training cases
    fit_weights: bool = True
    thresholds: bool = True  # without them only the likeliest label is chosen


@dataclass(frozen=True)
class Recipe:
    summary: str
    members: tuple[str, ...]
    text: TextSettings = TextSettings()
    data: DataSettings = DataSettings()
    words: WordSettings = WordSettings()
    ceen: CeenSettings = CeenSettings()
    dpcnn: DpcnnSettings = DpcnnSettings()
    ngrams: NgramSettings = NgramSettings()
    decoding: DecodingSettings = DecodingSettings()


_CHOICES = {
    "members": MEMBERS,
    "elements": ELEMENTS,
    "segmenter": ("thulac", "jieba"),
    "unit": ("clause", "sentence"),
    "head": ("parallel", "topjudge"),
}
_MAY_BE_ZERO = {
    *("min_words", "min_label_cases", "top_articles", "sample"),
    *("warm_up_epochs", "blocks", "max_clauses", "keyword_channels"),
}


def as_options(group: Any, prefix: str = "") -> dict[str, Any]:
    """Every setting by its dotted path; `with_options` is the inverse."""
    options: dict[str, Any] = {}
    for field in fields(group):
        value = getattr(group, field.name)
        options |= as_options(value, f"{prefix}{field.name}.") if is_dataclass(value) else {prefix + field.name: value}
    return options


def with_options(recipe: Recipe, options: Mapping[str, Any]) -> Recipe:
    known = as_options(Recipe("", ()))  # the defaults tell each setting's type
    for key, value in options.items():
        if key not in known:
            raise SettingError(f"There is no option {key}. The options are: {', '.join(known)}.")
        try:
            checked = _checked(key.rpartition(".")[2], value, known[key])
        except (ValueError, TypeError) as error:
            raise SettingError(f"{key} cannot be {value!r}: {error}.") from error
        recipe = _replaced(recipe, key, checked)
    return recipe


def _replaced(group: _Group, key: str, value: Any) -> _Group:
    name, _, rest = key.partition(".")
    changes = {name: _replaced(getattr(group, name), rest, value) if rest else value}
    return replace(group, **changes)  # type: ignore[type-var]


def _checked(name: str, value: Any, current: Any) -> Any:
    if isinstance(current, bool):
        if str(value).lower() not in ("true", "false"):
            raise ValueError("use true or false")
        return str(value).lower() == "true"
    if isinstance(current, int | float):
        number = type(current)(value)
        least = int(isinstance(current, int) and name not in _MAY_BE_ZERO)
        if not number >= least:
            raise ValueError(f"the least is {least}")
        return number
    parts = [value] if isinstance(current, str) else value.split(",") if isinstance(value, str) else value
    if name in _CHOICES and not (parts and set(parts) <= set(_CHOICES[name])):
        raise ValueError(f"choose from {', '.join(_CHOICES[name])}")
    return value if isinstance(current, str) else tuple(dict.fromkeys(parts))
