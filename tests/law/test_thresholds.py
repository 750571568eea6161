from collections import defaultdict
from datetime import date

from annotation.law.seed import load_seed
from annotation.law.thresholds import thresholds_for


def test_theft_tiers_are_provincial_ranges():
    tiers = thresholds_for("盗窃")
    assert [(tier.tier_zh, tier.starts_at, tier.starts_at_max) for tier in tiers] == [
        ("数额较大", 1000, 3000),
        ("数额巨大", 30000, 100000),
        ("数额特别巨大", 300000, 500000),
    ]
    assert (tiers[0].kind, tiers[0].unit, tiers[0].in_force_from) == ("money", "CNY", date(2013, 4, 4))


def test_drug_weights_name_their_substance():
    ketamine = [tier for tier in thresholds_for("非法持有毒品") if tier.substance == "氯胺酮"]
    assert [(tier.starts_at, tier.unit) for tier in ketamine] == [(100, "g"), (500, "g")]


def test_superseded_thresholds_are_marked_and_come_last():
    tiers = thresholds_for("危险驾驶")
    assert [(tier.starts_at, tier.superseded) for tier in tiers] == [(80, False), (150, False), (80, True), (200, True)]
    assert [tier.starts_at for tier in thresholds_for("职务侵占") if not tier.superseded] == [30000]


def test_each_scale_rises():
    scales = defaultdict(list)
    for name in load_seed().charges:
        for tier in thresholds_for(name):
            scales[name, tier.substance, tier.superseded].append(tier.starts_at)
    assert sum(map(len, scales.values())) == 55
    assert all(amounts == sorted(set(amounts)) for amounts in scales.values())


def test_a_charge_without_thresholds_has_none():
    assert thresholds_for("重婚") == thresholds_for("not a charge") == ()
