"""A small fictional corpus, and models trained on it once for all tests."""

import json
import random

import pytest

from predictor.inference import Predictor
from predictor.recipes import RECIPES
from predictor.settings import with_options
from predictor.training.pipeline import Run, train

# charge: article, months, target, intentionality, behavior, and ways to tell the act
CRIMES = {
    "盗窃": (
        "264",
        8,
        "property",
        "intent",
        "stealing",
        ["趁人不备窃得手机一部", "撬开房门窃取现金", "秘密窃走电动车一辆"],
    ),
    "诈骗": (
        "266",
        30,
        "property",
        "intent",
        "deceiving",
        ["虚构工程骗取保证金", "谎称能办学籍骗得钱款", "冒充医生骗走药费"],
    ),
    "故意伤害": (
        "234",
        14,
        "person",
        "intent",
        "beating",
        ["持木棍殴打对方头部", "挥拳打伤对方鼻梁", "用酒瓶砸伤对方"],
    ),
    "交通肇事": (
        "133",
        11,
        "person",
        "negligence",
        "driving",
        ["驾驶货车撞倒行人", "超速行驶撞上护栏", "驾车与摩托车相撞"],
    ),
    "危险驾驶": (
        "133-1",
        2,
        "road",
        "intent",
        "driving",
        ["醉酒驾驶小型轿车", "饮酒后驾车被查获", "酒后驾驶摩托车上路"],
    ),
    "放火": ("114", 40, "property", "intent", "burning", ["泼洒汽油点燃仓库", "用打火机引燃柴堆", "点火焚烧厂房"]),
}
TRAINED_CHARGES = ("盗窃", "诈骗", "故意伤害", "交通肇事", "危险驾驶")
FILLERS = ["当天天气晴朗", "附近没有其他人", "随后离开现场", "次日回到住处", "其间曾与朋友吃饭", "当时正在下雨"]
SMALL = {
    "text.segmenter": "jieba",
    "words.size": 16,
    "words.skip_gram": False,
    **{f"{network}.{key}": value for network in ("ceen", "dpcnn") for key, value in [("head_size", 32), ("epochs", 3)]},
    **{f"{network}.learning_rate": 0.01 for network in ("ceen", "dpcnn")},
    # The same arithmetic on every machine.
    **{f"{network}.mixed_precision": False for network in ("ceen", "dpcnn")},
    "ceen.agent_learning_rate": 0.01,
    "ceen.word_size": 24,
    "ceen.clause_size": 16,
    "ceen.agent_size": 8,
    "dpcnn.channels": 16,
}


class Fiction:
    """Writes fictional cases and trains on them."""

    crimes = CRIMES
    small = SMALL

    def __init__(self, folders):
        self.folders = folders

    @staticmethod
    def catalog():
        def elements(target, intentionality, behavior):
            return {"criminal": "anyone", "target": target, "intentionality": intentionality, "behavior": behavior}

        by_charge = {charge: elements(*crime[2:5]) for charge, crime in CRIMES.items()}
        penalty = {"min_months": 0, "max_months": 180, "life": False, "death": False}
        return {
            "element_classes": {e: {own[e]: "某类" for own in by_charge.values()} for e in by_charge["盗窃"]},
            "articles": {CRIMES[charge][0]: own for charge, own in by_charge.items()},
            "charges": {
                charge: {"articles": [CRIMES[charge][0]], "elements": own, "penalty": penalty}
                for charge, own in by_charge.items()
            },
        }

    @staticmethod
    def case(number, *charges, **changes):
        shuffler = random.Random(number)
        acts = [shuffler.choice(CRIMES[charge][5]) for charge in charges]
        clauses = [*shuffler.sample(FILLERS, shuffler.randint(1, 3)), *acts]
        shuffler.shuffle(clauses)
        text = f"2019年3月，被告人欧阳测试来到{number + 1}号院，" + "，".join(clauses) + "。"
        return {
            "id": number,
            "text": text,
            "defendant": "欧阳测试",
            "split": "train",
            "source": "court",
            "articles": [CRIMES[charge][0] for charge in charges],
            "charges": list(charges),
            "months": sum(CRIMES[charge][1] for charge in charges),
            "evidence": {"behavior": [[text.index(act), text.index(act) + len(act)] for act in acts]},
            **changes,
        }

    def cases(self, count, start=0, **changes):
        return [self.case(n, TRAINED_CHARGES[n % 5], **changes) for n in range(start, start + count)]

    def snapshot(self, cases, catalog=None):
        folder = self.folders.mktemp("snapshot")
        (folder / "catalog.json").write_text(json.dumps(catalog or self.catalog()))
        (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
        return folder

    def train(self, cases, name="fusion", options=None, emit=lambda event: None, catalog=None, **run):
        bundle = self.folders.mktemp("bundles") / name
        recipe = with_options(RECIPES[name], SMALL | (options or {}))
        train(Run(self.snapshot(cases, catalog), bundle, name, recipe, **run), emit)
        return bundle


@pytest.fixture(scope="session")
def fiction(tmp_path_factory):
    return Fiction(tmp_path_factory)


@pytest.fixture(scope="session")
def fusion_bundle(fiction):
    def both(start, count, **changes):
        return [fiction.case(n, "盗窃", "故意伤害", **changes) for n in range(start, start + count)]

    cases = fiction.cases(100) + both(100, 15) + fiction.cases(50, 200, split="valid") + both(300, 10, split="valid")
    return fiction.train(cases + fiction.cases(5, 400, split="test"))


@pytest.fixture(scope="session")
def fusion(fusion_bundle):
    return Predictor.load(fusion_bundle)
