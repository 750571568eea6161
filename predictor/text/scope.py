"""Recognises text that is not the facts of a Chinese criminal case."""

import re

from predictor.text.folding import HAN, fold

_FEWEST_CHARACTERS = 10
_HAN = re.compile(f"[{HAN}]")
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7a3]")
_FOREIGN_WORD = re.compile(rf"[^\W\d_{HAN}]+")
_CRIMINAL = re.compile(
    "被告人|公诉|刑法|刑事|犯罪|嫌疑人|罪犯|自诉人|检察院指控|[被受]害人|案发|抓获|归案|投案|作案|赃|非法占有|[轻重]伤"
)
_CIVIL = re.compile(
    "原告(?!人)|被告(?![人单知])|诉讼请求|判令|诉至|民事(?:判决|裁定|调解|诉讼法)|民法典|合同法|婚姻法|民初|离婚|抚养[费权]"
    "|(?:合同|借贷|侵权|继承|责任)纠纷|劳动争议|违约[金责]|诉讼费|受理费|仲裁|被?申请人|被上诉人"
)
_ADMINISTRATIVE = re.compile("行政(?:判决|裁定|诉讼|复议|行为)|行初|行政处罚决定|请求(?:法院|依法)?撤销")
_PLAINTIFF_OR_SUIT = re.compile("原告|诉|判令|判决|裁定|仲裁|申请人|法院|复议")


def out_of_scope(text: str) -> str | None:
    """Why no prediction on this text should be trusted, or None."""
    text = fold(text).text
    if not text:
        return "The text is empty."
    chinese = len(_HAN.findall(text))
    if chinese <= len(_FOREIGN_WORD.findall(text)) or chinese < 3 * len(_KANA_OR_HANGUL.findall(text)):
        return "The text is not in Chinese."
    if chinese < _FEWEST_CHARACTERS:
        return "The text is too short to describe a case."
    civil, administrative = _CIVIL.findall(text), _ADMINISTRATIVE.findall(text)
    signs = civil + administrative
    if len(set(signs)) < 2 or not _PLAINTIFF_OR_SUIT.search(text):
        return None
    # A civil judgment may mention a crime in passing; a criminal one keeps returning to it.
    criminal = _CRIMINAL.findall(text)
    if criminal and ("原告" not in signs or "被告人" in criminal or len(signs) <= 4 * len(criminal)):
        return None
    return f"The text reads as {'an administrative' if administrative else 'a civil'} case, not a criminal one."
