"""Predictions written out by hand, so that tests of the review page know exactly what it was given."""

from annotation.cases.state import refresh_states
from annotation.law.seed import seed_catalog
from annotation.predictions.models import ModelVersion, StoredPrediction, VersionStatus

BRIBERY = "云溪建材公司为承揽工程，经公司会议决定，送给国家工作人员冯某人民币30万元。案发后，赵某主动投案。"
BRIBERY_CHARGES = {"单位行贿": 0.6, "行贿": 0.3, "对单位行贿": 0.05, "受贿": 0.03, "诈骗": 0.02}
BRIBERY_CLAUSES = {"criminal": "云溪建材公司为承揽工程", "behavior": "送给国家工作人员冯某人民币30万元"}


def span_of(fact, words):
    return {"start": fact.index(words), "end": fact.index(words) + len(words)}


def give_prediction(case, charges=BRIBERY_CHARGES, clauses=BRIBERY_CLAUSES, warnings=()):
    """`charges` maps names to probabilities, best first; `clauses` maps elements to words of the fact."""
    version, _ = ModelVersion.objects.get_or_create(status=VersionStatus.LIVE, recipe="ceen", bundle="absent")
    catalog = seed_catalog()["charges"]
    best = next(iter(charges))
    result = {
        "charges": [{"label": name, "probability": p, "chosen": name == best} for name, p in charges.items()],
        "articles": [
            {"label": catalog[name]["articles"][0], "probability": p, "chosen": name == best}
            for name, p in charges.items()
        ],
        "term": {"class": 3, "months": 12, "probabilities": [0.1, 0.1, 0.1, 0.5, 0.2, 0, 0, 0, 0, 0, 0]},
        "elements": {
            element: {
                "label": key,
                "probability": 0.9,
                "evidence": [span_of(case.fact, clauses[element]) | {"score": 0.9}] if element in clauses else [],
            }
            for element, key in catalog[best]["elements"].items()
        },
        "quantities": [],
        "warnings": list(warnings),
    }
    StoredPrediction.objects.create(
        case=case, version=version, charge=best, confidence=charges[best], priority=1 - charges[best], result=result
    )
    refresh_states([case.pk])
