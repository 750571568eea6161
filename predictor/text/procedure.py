"""Tells lists of exhibits and procedural boilerplate from clauses about the crime."""

import re

from predictor.text.folding import fold

_EXHIBIT = (
    "证言|供述[与和及]辩解|的(?:供述|陈述)|被[告害]人(?:供述|陈述)|笔录|鉴定(?:意见书?|结论书?|书|报告)|检验报告|(?:抓获|到案|归案|破案)经过"
    "|户籍(?:证明|信息|资料)|扣押(?:物品)?(?:清单|决定书)|受案登记表|立案决定书|情况说明|视听资料|书证|物证|现场照片|认定书"
)
_EXHIBITS = re.compile(_EXHIBIT)
_EXHIBIT_ALONE = re.compile(rf"(?:{_EXHIBIT})等?(?:证据)?(?:证实|证明)?[,。;:]*$")
# Tampering with evidence is itself a crime.
_ACT_ON_EXHIBIT = re.compile("伪造|变造|虚假|篡改|毁灭|隐匿|指使|收买|逼取|出具|作出|提供了?假|改变")
_BOILERPLATE = re.compile(
    "^(?:上述|以上)(?:犯罪)?事实[,。]?$|(?:上述|以上)(?:犯罪)?事实.{0,20}(?:证据|无异议|证实)|等证据|证据(?:予以)?(?:证实|在案|佐证)"
    "|足以认定|事实清楚|证据确[实凿]|(?:庭审|当庭|法庭)(?:举证、?)?质证|(?:审理过程|庭审)中.{0,4}无异议|提起公诉|开庭(?:进行了?)?审理"
    "|合议庭|简易程序|普通程序|出庭支持公诉|到庭参加诉讼|审理终结|(?:提请|诉请|请求?)(?:本院|法院)?依法(?:判处|惩处|审判|判决)"
    "|^(?:本院)?经(?:依法)?审理查明[,:]?$|^.{0,20}(?:检察院|公诉机关)指控称?[,:]?$"
    "|被(?:.{0,16}(?:局|院))?(?:依法|决定)?(?:刑事拘留|取保候审|监视居住|(?:执行|批准)?逮捕)[,。;]?$|现(?:羁押|押)于"
)
_EXHIBIT_LIST = re.compile(
    "(?:(?:上述|以上)(?:指控的?|犯罪)?事实[^。]{0,40}?(?<![没持具])有|事实的证据(?:有|如下)"
    "|(?:公诉机关|公诉人|检察院)(?:当庭|向法庭|向本院|同时|并){0,2}(?:出示|宣读|提供|提交|移送))(?:(?!另查|认为|指控被告)[^。])*"
)


def exhibit_lists(text: str) -> list[tuple[int, int]]:
    """From the words that open a list of exhibits to the end of its sentence. Its later clauses name no source."""
    return [found.span() for found in _EXHIBIT_LIST.finditer(text)]


def is_procedure(clause_text: str) -> bool:
    """True only where the clause is plainly about the proceedings; a doubtful one counts as fact."""
    text = fold(clause_text).text
    if _BOILERPLATE.search(text):
        return True
    if _ACT_ON_EXHIBIT.search(text):
        return False
    if _EXHIBIT_ALONE.search(text):
        return not text.startswith(("根据", "经"))
    return "、" in text and len(_EXHIBITS.findall(text)) >= 3
