"""Finds people's names in a folded text, whether the court shortened them (李某某) or not."""

import re
from collections.abc import Iterator

from predictor.text.folding import HAN, Span
from predictor.text.segmenters import is_dictionary_word

_DOUBLE_SURNAMES = "欧阳|司马|上官|诸葛|令狐|皇甫|司徒|夏侯|慕容|尉迟|公孙|端木|东方|南宫|申屠|宇文|长孙|轩辕|呼延"
SURNAMES = (
    "王李张刘陈杨黄吴周赵孙胡朱马徐高何林罗郭郑谢冯梁许韩唐彭宋肖萧潘曹苏范汪余乔金丁程杜蔡邹董邓田俞吕魏孟蒋叶陆沈石袁廖"
    "姜钟熊江崔卢侯邵尹姚贺韦贾夏巩康薛闫阎洪龙葛莫谭邱钱雷白陶章戴龚武祁顾施胥覃秦耿欧毛颜兰岳阮黎齐严易牛樊梅史郝汤苗裴"
    "骆温屈倪柯艾聂季伍辛赖邬祝庞古谷邢孔傅蒲牟詹曲霍盛柳鲁毕柴涂虞舒殷仇焦缪翟甘冉岑尤喻蓝屠童纪桂娄靳姬凌窦佟卓苟巫匡翁"
    "丘戚褚迟冼郎鲍仵栗滕雒符卜晏戎卞穆邸鄢敖隋奚裘瞿郁庾栾芦饶刁郏冀郦赫贲邴臧寇荆闵邝逯郄廉訾蔺甄祖芮湛练臧凃佘揭麦柏茹"
    "張劉陳楊黃吳趙孫馬羅鄭謝馮許韓"
)
# These are everyday words too: 位于某小区, 向某公司, 被告人曾因.
_WORDLIKE_SURNAMES = (
    "万曾于任安方向付段左吉代常宁海阿成文游庄尚楼阳解司包关应申池全时麻边沙车华丰米单农连蒙荣房乐管席盖查费官商占玉花候宗"
    "封容皮谈冷昌楚惠帅巴盘粟植明党门井元平和路国云宫南卫强劳简居景展家来原那买"
)
_SURNAME = f"(?:{_DOUBLE_SURNAMES}|[{SURNAMES}])"
_ANY_SURNAME = f"(?:{_DOUBLE_SURNAMES}|[{SURNAMES}{_WORDLIKE_SURNAMES}])"
# Characters that are common in given names and seldom start the next word.
_GIVEN = "华军荣伟芳娟丽敏杰涛斌辉鹏峰燕霞玲萍琴英梅兰凤祥龙波勇刚俊宏忠彬婷娜莉鑫磊亮琼珍秀桂玉志晓春庆福"
_NEVER_GIVEN = (
    "的在于与及因系为以将被对从向到犯等又已均都也是不未无把让给就即遂便并或其之了所用某称说持趁供案驾欲亦仍再且这那该各"
)
_SELDOM_LAST = (
    "和伙同曾自家身主多一二三四五六七八九十两打骑窜乘借带去找见经由还"
    "先后上下有会能应拿受伤死偷盗骗抢买卖交处住逃得赔退酒头左右"
)
_ROLE = (
    "被告人|被害人|受害人|嫌疑人|上诉人|原告人|同案[人犯]|辩护人|代理人|代表人|自诉人"
    "|证人|罪犯|死者|伤者|失主|事主|伙同|被告"
)
_NOT_NAMES = re.compile(
    "陈述|符合|岳[父母]|来找|.[州省市县区镇乡村内里上]|"
    "[张王李]贴|周[围边身岁转]|高[速中度额价利声]|马[上路]|金[额钱属融店]"
    "|黄[金色]|许[多可诺]|何[时处人]|余[下款人]|严[重格]|施[工行暴]|钱[款包财物]|白[天色]|顾[客问]"
)
_PLACE = (
    "小区|公司|[市县区镇乡村路街厂店省地处日月天年时号栋室些个种]|宾馆|酒[店吧]|网吧|超市|银行|医院"
    "|学校|[中小大]学|单位|有限|工[地厂]|出租|饭店|商[场店]|广场|大厦|花园"
)

_BLANK = r"(?:某{1,3}|×{1,3}(?!×)|[Xx]{1,3}(?![A-Za-z])|\*{1,3})"
_TAG = (
    rf"(?:[甲乙丙丁戊庚辛壬癸](?![基醇级肝方某])|[0-9]{{1,2}}(?![0-9]|\.[0-9]|[次人名个万年月日号])"
    rf"|[A-Z](?![A-Za-z0-9])|(?:[{_GIVEN}元良仁德]|平(?![时常均方日台])|强(?![行奸迫制拉令]))(?![某×0-9]))?"
)
# In turn: a plain surname, one with part of the given name, a wordlike one, any after a role, and 孙甲.
_SHORTENED = re.compile(
    rf"(?:{_SURNAME}[{_GIVEN}一二三四]?[0-9]{{0,2}}{_BLANK}(?!小区|有限|公司|宾馆|酒店)"
    rf"|{_SURNAME}(?!{_ANY_SURNAME}|{_PLACE}|[{_NEVER_GIVEN}{_SELDOM_LAST}])[{HAN}]某(?!某|{_PLACE})"
    rf"|[{_WORDLIKE_SURNAMES}][0-9]{{1,2}}某{{1,3}}|(?:张三|李四|王五|赵六)(?![{HAN}]?某|[次人名个年月天])"
    rf"|[{_WORDLIKE_SURNAMES}][0-9]{{0,2}}(?:某{{1,3}}+|[×Xx*](?![×Xx*A-Za-z]))(?!{_PLACE})"
    rf"|(?:(?<=被告人)|(?<=被害人)|(?<=证人))(?:(?=于某)|(?![{_NEVER_GIVEN}]))"
    rf"(?:{_ANY_SURNAME}[^\W{_NEVER_GIVEN}和×Xx]?某{{1,3}}|{_ANY_SURNAME}{_BLANK}|[{HAN}][0-9]{{0,2}}某{{1,3}})"
    rf"|{_SURNAME}(?=[甲乙丙丁](?![基醇级肝方某]))){_TAG}"
)
_AFTER_ROLE = re.compile(f"(?:{_ROLE}):?")
_FULL_NAME = re.compile(
    rf"(?P<transcribed>[{HAN}]{{2,6}}[·•・][{HAN}]{{2,6}}?(?=[{_NEVER_GIVEN}]|[^{HAN}]|$))"
    rf"|(?P<surname>{_ANY_SURNAME})(?:(?P<initials>[A-Z]{{1,2}}(?![A-Za-z]))|(?![{_NEVER_GIVEN}])[{HAN}](?![0-9]{{0,2}}某))"
)
_NEXT_NAME = re.compile(r"(?:\([^()]{0,20}\))?[、和与及]")
_MAY_END_A_NAME = re.compile(f"(?![{_NEVER_GIVEN}])[{HAN}](?![0-9]{{0,2}}某)")
_MOST_FULL_NAMES = 2000  # each is looked for in the whole text
_MENTIONS_COMPARED = 20


def find_names(text: str, defendant: str | None) -> list[Span]:
    """Every mention of a person, in text order. `defendant` is folded, and is found whatever its form."""
    shortened = {match.start(): match.end() for match in _SHORTENED.finditer(text)}
    known = {defendant} if defendant else set()
    known.update(_introduced_names(text, shortened, defendant))
    spans = [Span(*item) for item in shortened.items()]
    for name in known:
        start = text.find(name)
        while start >= 0:
            spans.append(Span(start, start + len(name)))
            start = text.find(name, start + len(name))
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def _introduced_names(text: str, shortened: dict[int, int], defendant: str | None) -> Iterator[str]:
    """Full names that follow a role word, alone or in a list."""
    lengths: dict[str, int] = {}  # by a name's first characters
    for role in _AFTER_ROLE.finditer(text):
        start = role.end()
        while len(lengths) < _MOST_FULL_NAMES:
            if start in shortened:
                end = shortened[start]
            elif head := _FULL_NAME.match(text, start):
                opening = text[start : head.end() + 2]
                if opening not in lengths:
                    lengths[opening] = _full_name_end(text, head, defendant) - start
                if not lengths[opening]:
                    break
                end = start + lengths[opening]
                yield text[start:end]
            else:
                break
            if not (joint := _NEXT_NAME.match(text, end)):
                break
            start = joint.end()


def _full_name_end(text: str, head: re.Match[str], defendant: str | None) -> int:
    """Whether a surname and one character are a name, a name's start, or no name (then the head's start)."""
    start, end = head.span()
    if head["transcribed"] or head["initials"]:
        return end
    if defendant and len(defendant) > len(head[0]) and text.startswith(defendant, start):
        return start + len(defendant)
    if _NOT_NAMES.match(text, start):
        return start
    followers = _followers(text, head[0])
    if head["surname"] in _WORDLIKE_SURNAMES:
        is_word = is_dictionary_word(head[0]) or is_dictionary_word(text[end - 1 : end + 1])
        # A word that is a name all the same stands alone when the person is introduced, or keeps coming back.
        is_doubtful = is_word or len(followers) < 2
        if (
            head[0][-1] not in _GIVEN + "小洋海文建德"
            and is_doubtful
            and not re.match(f"[{HAN}]?(?:,[男女]|犯(?!罪)|的行为)", text[end : end + 4])
        ):
            return start
    if not _MAY_END_A_NAME.match(text, end):
        return end
    third = text[end]
    if sum(following[:1] == third for following in followers) > 1 and len(set(followers)) > 1:
        after_third = {following[1:] for following in followers if following[:1] == third}
        if len(after_third) > 1 and (third not in _SELDOM_LAST or all(f[:1] == third for f in followers)):
            return end + 1
    if third in _GIVEN and head[0] != defendant:
        return end + 1
    starts_word = is_dictionary_word(text[end : end + 2]) and not is_dictionary_word(text[end + 1 : end + 3])
    stands_alone = head[0] == defendant or any(following[:1] != third for following in followers)
    return end if starts_word or stands_alone or third in _SELDOM_LAST else end + 1


def _followers(text: str, opening: str) -> list[str]:
    """The two characters after each of the first mentions."""
    followers: list[str] = []
    end = 0
    while len(followers) < _MENTIONS_COMPARED and (start := text.find(opening, end)) >= 0:
        end = start + len(opening)
        followers.append(text[end : end + 2])
    return followers
