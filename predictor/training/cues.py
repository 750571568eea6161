"""What each clause should teach each agent: people's marks where there are any, and weak cues elsewhere."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from predictor.documents import Document
from predictor.label_space import LabelSpace
from predictor.labels import ELEMENTS
from predictor.scoring import shows
from predictor.vocabulary import is_placeholder

_WEAK = 0.25
_ENOUGH_MARKS = 40  # with this many marked cases of a charge, cues would only contradict people

_PERSON = re.compile("被告人|被告单位|<defendant>")
_STATUS = re.compile(
    "身为|担任|时任|任职|(?:作为|[系任]).{0,20}(?:[局科处所站队乡镇村厂校院]长|主任|书记|经理|会计|出纳"
    "|负责人|代表人|工作人员|民警|业务员|员工)"
)
_STATE_OF_MIND = re.compile(
    "明知|故意(?!伤害|杀人|毁坏)|为目的|^(?:被告人)?(?:<[a-z]+>)*为了?(?:[牟谋获骗赚]取?|非法|泄|报复|逃避|达到|筹|寻求|贪|偿还)|意图|企图|[预合共密]谋"
    "|商[议量定]|[产萌]生.{0,12}(?:念|想法|意)|起意|[心怀].{0,2}(?:不满|恨)|过失|疏忽|轻信|不慎|严重不负责任|操作不当|未(?:确保|注意)"
)
_VICTIM = re.compile("被害(?:人|单位)|受害人")
_VICTIM_SPEAKS = re.compile("陈述|谅解|赔偿|报[警案]|发还|退|协议|[亲家]属")
_AFTERMATH = re.compile(
    "鉴定|评定|构成|抓获|归案|到案|投案|供述|谅解|赔偿|发还|退[缴赃赔还]|案发后|另查|经检[验测]|伤情|程度|[轻重]微?伤|诊断|抢救|[要部等]责任"
    "|查[获扣]|[缴起]获|扣押|搜[查出]|检出|含[有量]|属于?国家|属于|均[系为]|经.{0,30}(?:检|认定|核|清点)|公安(?:机关|人员|局)|派出所|报警"
    "|证[实言人]|辨认|认为|作案工具|身为|担任|明知[^，]{0,20}情况下"
)
# How an act was done says nothing of what it was done to.
_MANNER = re.compile("职务.{0,3}便|情况下$|未经|违反|期间$|明知|意图|为目的|许可证$")
_AMOUNT = re.compile("<(?:money|weight|count|num)")


class Cues:
    """Learns from the training cases which words go with which charge."""

    def __init__(self) -> None:
        self.cases = 0
        self.cases_by_word: Counter[str] = Counter()
        self._cases_by_charge: Counter[str] = Counter()
        self._words_by_charge: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._marked: Counter[tuple[str, str]] = Counter()
        self._telling = lru_cache(maxsize=None)(self._telling_words)

    def count(self, document: Document, charges: Sequence[str], marked: Sequence[str]) -> None:
        words = set(document.words)
        self.cases += 1
        self.cases_by_word.update(words)
        for charge in charges:
            self._cases_by_charge[charge] += 1
            self._words_by_charge[charge].update(words)
            self._marked.update((charge, element) for element in marked)

    def targets(
        self,
        document: Document,
        charges: Sequence[str],
        marks: Mapping[str, Sequence[Sequence[int]]],
        labels: LabelSpace | None,
    ) -> NDArray[np.float32]:
        """[clauses, elements]: the sign says select or pass over, the size how sure that is, and 0 is unknown.

        Without `labels` only marks count.
        """
        targets = np.zeros((len(document.clauses), len(ELEMENTS)), dtype=np.float32)
        for column, element in enumerate(ELEMENTS):
            if element in marks:
                targets[:, column] = [1 if shows(*span, marks[element]) else -1 for span in document.spans]
            elif labels and charges and self._marked[charges[0], element] < _ENOUGH_MARKS:
                targets[:, column] = _WEAK * self._weak(element, document, charges, labels)
        return targets

    def _weak(
        self, element: str, document: Document, charges: Sequence[str], labels: LabelSpace
    ) -> NDArray[np.float64]:
        texts = ["".join(clause) for clause in document.clauses]
        usable = ~np.array(document.procedural)

        def matching(pattern: re.Pattern[str]) -> NDArray[np.bool_]:
            return np.array([bool(ok and pattern.search(text)) for text, ok in zip(texts, usable, strict=True)])

        if element == "intentionality":
            return np.where(matching(_STATE_OF_MIND), 1.0, -0.3)
        if element == "criminal":
            named, status = matching(_PERSON), matching(_STATUS)
            first = status if status.any() else named & (named.cumsum() == 1)
            return np.where(first, 1.0, np.where(named, -0.2, -1.0))
        fit = np.zeros(len(texts))
        for charge in charges:
            wording = charge + labels.wording(charge, element)
            scores = np.array([self._fit(clause, charge, wording) for clause in document.clauses]) * usable
            scores *= np.where(matching(_AFTERMATH), 0.2 if element == "behavior" else 0.7, 1)
            if element == "behavior":
                scores *= np.where(matching(_PERSON), 1.3, 1) * np.where(matching(_MANNER), 0.7, 1)
            else:
                scores *= np.where(matching(_MANNER), 0.2, 1) * np.where(matching(_AMOUNT), 1.3, 1)
            fit = np.maximum(fit, scores / max(scores.max(), 1e-6))
        if element == "target":
            fit = np.maximum(fit, matching(_VICTIM) * ~matching(_VICTIM_SPEAKS) * (0.5 + fit))
            return np.select([fit >= 0.9, fit < 0.5], [1.0, -1.0])
        return np.select([fit >= 0.7, fit < 0.3], [1.0, -1.0])

    def _fit(self, clause: Sequence[str], charge: str, wording: str) -> float:
        telling = self._telling(charge)
        weights = [telling.get(word, 0) + (len(word) > 1 and word in wording) for word in set(clause)]
        return math.fsum(sorted(weights)[-4:])

    def _telling_words(self, charge: str) -> dict[str, float]:
        """Words that are common in a charge's cases and rarer elsewhere."""
        cases = self._cases_by_charge[charge]
        return {
            word: math.sqrt(count / cases) * min(math.log(lift), 3) / 2
            for word, count in self._words_by_charge[charge].items()
            if count > 1
            and not is_placeholder(word)
            and (lift := count / cases / ((self.cases_by_word[word] - count + 1) / (self.cases - cases + 1))) > 1.5
        }
