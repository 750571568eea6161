"""The named ways to train."""

from typing import Final

from predictor.settings import Recipe, TextSettings, with_options

DEFAULT_RECIPE: Final = "fusion"

RECIPES: Final[dict[str, Recipe]] = {
    "fusion": Recipe(
        "CEEN, DPCNN and an n-gram model together: the most accurate, with highlights",
        members=("ceen", "dpcnn", "ngrams"),
        text=TextSettings(segmenter="jieba"),
    ),
    "ceen": Recipe("CEEN alone: four agents select the clauses that show each criminal element", members=("ceen",)),
    "dpcnn": Recipe("DPCNN alone, on discretized text: the quickest, with no highlights", members=("dpcnn",)),
}


def with_epochs(recipe: Recipe, epochs: int) -> Recipe:
    return with_options(recipe, {"ceen.epochs": epochs, "dpcnn.epochs": epochs})
