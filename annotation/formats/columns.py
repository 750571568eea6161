"""Which field a column's header, or a JSON key, stands for."""

import re
import unicodedata
from functools import lru_cache

# Other tools' names for labels of any kind.
LABEL_KEYS = ("cats", "entities", "label", "labels", "choice", "标签")

# Best name first: where a table has two columns for one field, the earlier name here wins.
_HEADERS = {
    "fact": "fact facts 事实 犯罪事实 案件事实 事实描述 案情 案情描述 基本案情 案情简介 简要案情 "
    "案情摘要 案件描述 经审理查明 审理查明 本院查明 查明事实 事实认定 "
    "factdescription casefacts text 文本 content 内容 description",
    "document": "document 全文 fulltext 文书全文 判决书全文 文书内容 文书正文 正文 判决书 裁判文书 "
    "judgment judgement qw",
    "defendant": "defendant 被告人 被告 被告人姓名 犯罪嫌疑人 嫌疑人 defendantname defendants criminal accused 姓名",
    "criminals": "allcriminals 全部被告人 同案被告人 criminals",
    "charges": "charges charge accusation accusations 罪名 判决罪名 认定罪名 定罪罪名 accu crime offence offense",
    "articles": "articles article relevantarticles 法条 相关法条 适用法条 法律条文 刑法条文 条文 法律依据 判决依据 "
    "lawarticles lawarticle law laws",
    "term": "term termofimprisonment months termmonths imprisonment imprisonmentmonths 刑期 刑期月数 主刑 量刑 刑罚 "
    "prisonterm sentence penalty",
    "term_years": "termyears years 刑期年 sentenceyears imprisonmentyears",
    "life_imprisonment": "lifeimprisonment 无期徒刑 是否无期 是否无期徒刑 无期",
    "death_penalty": "deathpenalty 死刑 是否死刑",
    "penalty_kind": "penaltykind 刑种 刑罚种类 主刑种类",
    "suspension": "suspension suspensionmonths 缓刑 缓刑考验期 缓刑期限 缓刑期 probation",
    "suspension_years": "suspensionyears 缓刑年 缓刑考验期年 probationyears",
    "fine": "fine punishofmoney 罚金 罚金数额 罚金金额",
    "fine_10k": "fine10k 罚金万元 罚金万 罚金数额万元 罚金金额万元",
    "not_guilty": "notguilty 无罪 是否无罪 acquitted",
    "evidence": "evidence 要件标注 spans",
    "labels": " ".join(LABEL_KEYS),
    "case_number": "casenumber 案号 caseno 案件字号",
    "court": "court 法院 审理法院 法院名称 courtname",
    "decided_on": "decidedon 判决日期 裁判日期 判决时间 裁判时间 judgmentdate judgementdate decisiondate 日期 date",
    "note": "note 导入说明",
    "cause": "cause 案由 causeofaction",
    "case_type": "casetype 案件类型 案件类别",
    "procedure": "procedure 审理程序 审判程序 庭审程序 审级",
    "parties": "parties 当事人",
    "proceedings": "proceedings 庭审过程 审理经过",
    "reasoning": "reasoning 法院意见 本院认为 裁判理由",
    "verdict": "verdict 判决结果 裁判结果 判决主文",
}
FIELDS: tuple[str, ...] = tuple(_HEADERS)
TEXT_FIELDS = ("fact", "document", "proceedings")
# Long text spills into numbered columns (庭审过程2), and so do lists (罪名2).
JOINED_FIELDS = frozenset([*TEXT_FIELDS, "reasoning", "verdict"])
LISTED_FIELDS = frozenset(["charges", "articles", "labels"])

_BY_NAME = {name: (field, rank) for field, names in _HEADERS.items() for rank, name in enumerate(names.split())}
_PLAIN_UNIT = re.compile(r"\((?:单位:?)?(?:个?月|月数|元|人民币|months?|yuan|cny|rmb|必填|选填|可选|s)\)")
_NOT_A_LETTER = re.compile(r"[\W_]|单位")


@lru_cache(maxsize=4096)
def recognise(header: str) -> tuple[str, int, int] | None:
    """The field, the rank of this name among the field's names, and the column's number (0 if it has none)."""
    text = unicodedata.normalize("NFKC", header[:80]).lower()
    # A table made from CAIL2018's JSON has headers such as meta.term_of_imprisonment.imprisonment.
    name = _NOT_A_LETTER.sub("", _PLAIN_UNIT.sub("", re.sub(r"^meta\.(?:term_of_imprisonment\.)?", "", text)))
    if name in _BY_NAME:
        return *_BY_NAME[name], 0
    stem = name.rstrip("0123456789")
    if stem in _BY_NAME and _BY_NAME[stem][0] in JOINED_FIELDS | LISTED_FIELDS:
        return *_BY_NAME[stem], int(name[len(stem) :])
    return None


@lru_cache(maxsize=256)
def map_headers(headers: tuple[str, ...]) -> dict[str, str]:
    """Each header's field, or "" for a column that is ignored. Callers must not change the result."""
    found = {header: match for header in headers if (match := recognise(header))}
    best: dict[str, int] = {}
    for field, rank, _ in found.values():
        best[field] = min(rank, best.get(field, rank))
    chosen = {header: field for header, (field, rank, _) in found.items() if rank == best[field] or field == "labels"}
    return {header: chosen.get(header, "") for header in headers}
