"""The amounts at which a charge, or a heavier tier of it, begins. A model read them from the sources they cite."""

from dataclasses import dataclass
from datetime import date
from functools import cache

from annotation.law.seed import load_seed, read_table

_UNITS = {"money": "CNY", "weight": "g", "alcohol": "mg/100ml"}


@dataclass(frozen=True)
class Threshold:
    tier_zh: str
    tier_en: str
    kind: str  # "money", "weight" or "alcohol", as in a prediction's quantities
    unit: str
    substance: str | None  # the drugs that a weight applies to, joined by 、
    starts_at: int
    starts_at_max: int | None  # where set, each province fixes its own figure between the two
    document: str
    provision: str
    in_force_from: date
    superseded: bool


def thresholds_for(charge: str) -> tuple[Threshold, ...]:
    """Those in force first, each scale from its lowest tier up. Empty for a charge with none on record."""
    return _thresholds().get(charge, ())


@cache
def _thresholds() -> dict[str, tuple[Threshold, ...]]:
    documents = {row["key"]: row for row in read_table("documents")}
    by_charge: dict[str, list[Threshold]] = {name: [] for name in load_seed().charges}
    for row in read_table("thresholds"):
        document = documents[row["document"]]
        by_charge[row["charge"]].append(
            Threshold(
                tier_zh=row["tier_zh"],
                tier_en=row["tier_en"],
                kind=row["kind"],
                unit=_UNITS[row["kind"]],
                substance=row["substance"] or None,
                starts_at=int(row["starts_at"]),
                starts_at_max=int(row["starts_at_max"]) if row["starts_at_max"] else None,
                document=document["title"],
                provision=row["provision"],
                in_force_from=date.fromisoformat(document["in_force_from"]),
                superseded=row["superseded"] == "yes",
            )
        )
    return {name: tuple(sorted(rows, key=lambda row: row.superseded)) for name, rows in by_charge.items()}
