"""Intervals for quantities. A bound starts its interval, as the law's 以上 includes the number itself."""

from bisect import bisect_right

from predictor.schema import Quantity

# The thresholds for theft, fraud, snatching, extortion, embezzlement and bribery, with steps in the widest gaps.
MONEY_BOUNDS = (
    *(1_000, 2_000, 3_000, 4_000, 5_000, 6_000),
    *(10_000, 20_000, 30_000, 40_000, 50_000, 60_000, 80_000),
    *(100_000, 150_000, 200_000, 300_000, 400_000, 500_000),
    *(1_000_000, 1_500_000, 3_000_000, 5_000_000),
)
# Grams. From 10 to 1,000 these are the thresholds for drugs; the rest part small deals and bulk goods.
WEIGHT_BOUNDS = (0.5, 1, 2, 4, 7, 10, 20, 50, 100, 200, 500, 1_000, 10_000, 1_000_000)
# mg/100ml: driving after drinking, drunk driving, then the steps at which courts grow stricter.
ALCOHOL_BOUNDS = (20, 80, 120, 150, 180, 200, 250)

# Rough rates, which only choose an interval; a reported amount stays in its own currency.
_YUAN_PER_UNIT = {
    "CNY": 1,
    "USD": 6.7,
    "HKD": 0.86,
    "EUR": 7.6,
    "GBP": 9,
    "JPY": 0.06,
    "KRW": 0.006,
    "TWD": 0.22,
    "MOP": 0.83,
    "AUD": 4.9,
    "CAD": 5.2,
    "SGD": 5,
    "RUB": 0.1,
    "THB": 0.2,
    "VND": 0.0003,
    "MMK": 0.004,
}


def money_interval(yuan: float) -> int:
    return bisect_right(MONEY_BOUNDS, yuan) + 1


def weight_interval(grams: float) -> int:
    return bisect_right(WEIGHT_BOUNDS, grams) + 1


def alcohol_interval(mg_per_100ml: float) -> int:
    return bisect_right(ALCOHOL_BOUNDS, mg_per_100ml) + 1


def in_yuan(money: Quantity) -> float:
    return money["value"] * _YUAN_PER_UNIT[money["unit"]]


def interval_token(quantity: Quantity) -> str:
    match quantity["kind"]:
        case "money":
            return f"<money_{money_interval(in_yuan(quantity))}>"
        case "weight":
            return f"<weight_{weight_interval(quantity['value'])}>"
        case "alcohol":
            return f"<alcohol_{alcohol_interval(quantity['value'])}>"
        case _:
            return "<age_minor>" if quantity["minor"] else "<age_adult>"
