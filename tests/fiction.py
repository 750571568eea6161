"""Fictional cases of four charges, easy enough for a tiny model to learn."""

import json
import random

from annotation.formats.records import CaseRecord, Labels

CRIMES = {
    "盗窃": ("264", 8, "趁无人之机翻窗进入{victim}家中，窃得现金{amount}元和手机一部"),
    "故意伤害": ("234", 14, "因琐事与{victim}发生争吵，持木棍殴打对方头部，致其轻伤二级"),
    "危险驾驶": ("133-1", 2, "饮酒后驾驶小型轿车上路行驶，血液中乙醇含量为{alcohol}mg/100ml"),
    "诈骗": ("266", 30, "谎称可以帮忙安排工作，虚构事实骗取{victim}人民币{amount}元"),
}

JUDGMENT = """云溪县人民法院
刑事判决书
（2021）云0001刑初8号
公诉机关云溪县人民检察院。
被告人赵某，男。
被告人钱某，男。
经审理查明，2021年3月2日，被告人赵某、钱某趁无人之机翻窗进入被害人冯某家中，窃得现金8000元和手机一部。
本院认为，被告人赵某、钱某的行为均已构成盗窃罪。依照《中华人民共和国刑法》第二百六十四条之规定，判决如下：
一、被告人赵某犯盗窃罪，判处有期徒刑十个月，并处罚金二千元。
二、被告人钱某犯盗窃罪，判处拘役五个月，并处罚金一千元。
审判员 孙某
二〇二一年六月八日
"""


def fictional_records(count, seed=0):
    rng = random.Random(seed)
    records = []
    for number in range(count):
        charge = list(CRIMES)[number % len(CRIMES)]
        article, months, act = CRIMES[charge]
        defendant = rng.choice("赵钱孙李周吴郑王") + "某"
        act = act.format(
            victim=f"被害人{rng.choice('冯陈褚卫')}某", amount=rng.randint(20, 900) * 100, alcohol=rng.randint(81, 260)
        )
        fact = (
            f"经审理查明，2021年{rng.randint(1, 12)}月{rng.randint(1, 28)}日，被告人{defendant}在云溪县"
            f"青石路{seed}街{number}号附近，{act}。案发后，被告人{defendant}被公安机关抓获。"
        )
        records.append(CaseRecord(fact, defendant, Labels(charges=(charge,), articles=(article,), months=months)))
    return records


def cail_line(record):
    meta = {
        "accusation": record.labels.charges,
        "relevant_articles": record.labels.articles,
        "criminals": [record.defendant],
        "term_of_imprisonment": {
            "death_penalty": False,
            "life_imprisonment": False,
            "imprisonment": record.labels.months,
        },
    }
    return json.dumps({"fact": record.fact, "meta": meta}, ensure_ascii=False) + "\n"


def write_cail(path, records):
    path.write_text("".join(map(cail_line, records)), encoding="utf-8")
    return path
