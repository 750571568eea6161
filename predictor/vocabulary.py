"""The words and characters that a model knows. A bundle gets shared, so none may point to a person."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import rjieba

from predictor.schema import Catalog
from predictor.settings import WordSettings
from predictor.text.folding import HAN
from predictor.text.names import SURNAMES

UNKNOWN = 0
_PLACEHOLDER = re.compile(r"<[a-z_0-9]+>")
_CHINESE = re.compile(f"[{HAN}]+")
_NUMBER_OR_ADDRESS = re.compile(
    f"[〇零一二三四五六七八九十]{{3}}|..[省市县区镇乡村庄屯路街巷]$|..[省市县](?:公安|政府)|^[{''.join(SURNAMES)}][家县]$"
)


def is_placeholder(word: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(word))


def catalog_wording(catalog: Catalog) -> str:
    names = (name for classes in catalog["element_classes"].values() for name in classes.values())
    return "，".join([*catalog["charges"], *names])


def is_public(word: str, wording: str) -> bool:
    """False for what may be a name, a place or a number. The tagger errs both ways; the law's own words are safe."""
    if is_placeholder(word):
        return True
    if not _CHINESE.fullmatch(word):
        return False
    if len(word) == 1 or word in wording:
        return True
    return not _NUMBER_OR_ADDRESS.search(word) and not any(
        len(part) > 1 and (tag in ("ns", "nr", "nrfg") or (tag in ("nrt", "x") and part[0] in SURNAMES))
        for part, tag in rjieba.tag(word)
    )


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    characters: list[str]

    @classmethod
    def from_counts(cls, cases_by_word: Counter[str], cases: int, settings: WordSettings, wording: str) -> "Vocabulary":
        least = min(settings.min_cases, 1 + cases // 100)
        ranked = sorted(cases_by_word, key=lambda word: (-cases_by_word[word], word))
        words = [word for word in ranked if cases_by_word[word] >= least and is_public(word, wording)]
        characters: Counter[str] = Counter()
        for word in ranked if settings.characters else ():
            if _CHINESE.fullmatch(word):
                characters.update(dict.fromkeys(word, cases_by_word[word]))
        return cls(words[: settings.max_words], sorted(c for c, count in characters.items() if count >= least))

    def __len__(self) -> int:
        return 1 + len(self.words) + len(self.characters)

    @cached_property
    def word_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}

    @cached_property
    def character_rows(self) -> dict[str, int]:
        return {character: row for row, character in enumerate(self.characters, 1 + len(self.words))}

    def rows(self, word: str) -> list[int]:
        """In the embedding table: the word's own row, then those of its known characters."""
        return [self.word_rows.get(word, UNKNOWN), *filter(None, map(self.character_rows.get, word))]
