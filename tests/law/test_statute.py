"""The articles here are fictional, written in the statute's style."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.law.statute import parse_statute

ARTICLES = {
    "1": "为了测试，制定本法。",
    "133": "违反交通规则的，处拘役。\n情节严重的，依照第一百三十四条第一款、第二百六十四条的规定处罚。",
    "133-1": "有下列情形之一的，处拘役：\n（一）倒着开车的；\n（二）闭眼开车的。",
    "134": "不戴头盔作业的，依照第一百三十三条之一的规定处拘役。",
    "199": "（删去）",
    "264": "盗窃月光的，处一年以下有期徒刑。",
    "452": "本法自明日起施行。",
}
MARKDOWN = f"""# 中华人民共和国刑法
## 第一编 总则
第一条 {ARTICLES["1"]}
### 第二章 危害公共安全罪
第一百三十三条 {ARTICLES["133"]}
第一百三十三条之一 {ARTICLES["133-1"]}
第一百三十四条 {ARTICLES["134"]}
#### 第五节 金融诈骗罪
第一百九十九条 {ARTICLES["199"]}
### 第五章 侵犯财产罪
第二百六十四条 {ARTICLES["264"]}
## 附　则
第四百五十二条 {ARTICLES["452"]}
## 附件一
下列决定予以废止：
1．关于月光的决定
"""
PLAIN = MARKDOWN.replace("#", "")


@pytest.mark.parametrize(
    "text",
    [
        MARKDOWN,
        MARKDOWN.replace("\n", "\n\n").replace("第二百六十四条 ", "**第二百六十四条** "),
        "\ufeff" + PLAIN.replace(" ", "\u3000").replace("\n", "\r\n\u3000\u3000"),
        PLAIN.replace("条 ", "条\n"),
        PLAIN.replace("条 ", "条"),
        PLAIN.replace("条 ", "条 【标题】"),
        PLAIN.replace("条 ", "条 【标题】\n"),
        PLAIN.replace("第二百六十四条 ", "第264条 "),
        PLAIN.replace("盗窃月光", "盗窃\n— 12 —\n\f中华人民共和国刑法\n月光"),
        "目录\n第一编 总则……1\n第一条……1\n第二条……2\n附则……9\n附件一\n" + PLAIN,
        PLAIN + "第一条 另一个决定。\n第二条 它的第二条。",
    ],
)
def test_every_layout_gives_the_same_articles(text):
    assert parse_statute(text) == ARTICLES


@settings(derandomize=True, deadline=None)
@given(st.data())
def test_wrapping_a_line_anywhere_changes_nothing(data):
    lines = []
    for line in PLAIN.splitlines():
        cut = data.draw(st.integers(10, 40))
        lines += [line[:cut], line[cut:]]
    assert parse_statute("\n".join(lines)) == ARTICLES


def test_a_line_that_begins_by_citing_an_article_stays_in_its_own():
    assert parse_statute(PLAIN.replace("依照", "依照\n").replace("、第", "、\n第")) == ARTICLES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No articles"),
        ("被告人张某盗窃手机一部。", "No articles"),
        ("第一条 本解释适用于盗窃案件。\n第二条 本解释自明日起施行。", "102 to 451"),
        ("第一百零二条 合同自签字时成立。", "set no penalties"),
        ("第一百三十三条 过失杀人的，处五年以下有期徒刑。", "article 133"),
        ("第百百条 处拘役。", "第百百条"),
    ],
)
def test_other_texts_are_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_statute(text)
