"""What an analyst should know before she trusts a prediction."""

from collections.abc import Sequence

from predictor.labels import DEATH_MONTHS, LIFE_MONTHS
from predictor.schema import Catalog, Notice, PenaltyRange
from predictor.text.scope import out_of_scope


def notices(text: str, charges: Sequence[str], months: int | None, catalog: Catalog) -> list[Notice]:
    """`months` is None for a model that never saw a term."""
    found = []
    if reason := out_of_scope(text):
        found.append(Notice(code="out_of_scope", message=reason))
    if months is None:
        message = "This model was trained on no case with a term, so its term means nothing."
        found.append(Notice(code="term_untrained", message=message))
    elif (entry := catalog["charges"].get(charges[0])) and entry["penalty"] and not _within(months, entry["penalty"]):
        message = (
            f"The term lies outside the statutory range for {charges[0]}. "
            "Mitigation, exemption, a combined sentence or older law can each allow that."
        )
        found.append(Notice(code="term_outside_range", message=message))
    return found


def _within(months: int, penalty: PenaltyRange) -> bool:
    if months in (LIFE_MONTHS, DEATH_MONTHS):
        return penalty["life"] or penalty["death"]
    return penalty["min_months"] <= months <= penalty["max_months"]
