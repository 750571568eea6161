"""Label Studio's tasks. `python -m annotation.formats.label_studio` prints the labelling configuration."""

from collections.abc import Iterable, Mapping
from typing import Any

from annotation.formats.cail import details, named_fields
from annotation.formats.columns import recognise
from annotation.formats.doccano import add_categories
from annotation.formats.records import CaseRecord, PenaltyKind
from annotation.law.seed import load_seed
from predictor.labels import ELEMENTS

_LISTS = ("charges", "articles")
_NUMBERS = ("months", "suspension_months", "fine")


def _results(task: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The results of the annotation marked as ground truth, or else of the latest. Predictions are not labels."""
    annotations = task.get("annotations") or task.get("completions") or []
    if not isinstance(annotations, list) or not all(isinstance(annotation, dict) for annotation in annotations):
        raise ValueError("“annotations” must be a list of objects")
    kept = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    kept.sort(key=lambda annotation: (bool(annotation.get("ground_truth")), str(annotation.get("updated_at", ""))))
    results = (kept[-1].get("result") or []) if kept else []
    if not isinstance(results, list) or not all(isinstance(result, dict) for result in results):
        raise ValueError("an annotation's “result” must be a list of objects")
    return [result for result in results if isinstance(result.get("value"), dict)]


def task_fields(task: Mapping[str, Any]) -> dict[str, Any]:
    fields = named_fields(task["data"])
    spans, categories = [], []
    for result in _results(task):
        value = result["value"]
        control = recognise(str(result.get("from_name", "")))
        answer = value.get("choices", value.get("number", value.get("text")))
        if "taxonomy" in value:
            answer = [path[-1] for path in value["taxonomy"]]
        if "labels" in value:
            spans.append(value)
        elif control and control[0] not in ("fact", "document", "labels"):
            single = isinstance(answer, list) and len(answer) == 1 and control[0] not in _LISTS
            fields[control[0]] = answer[0] if single else answer
        elif "start" not in value and ("choices" in value or "taxonomy" in value):
            categories += answer
    add_categories(fields, categories)
    return fields | ({"evidence": spans} if spans else {})


def plain_answer(value: Any) -> Any:
    """A value of the flat exports, JSON-MIN and CSV, without the {"choices": …} or [{"number": …}] around it."""
    if isinstance(value, dict) and "choices" in value:
        return value["choices"]
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict) and "number" in value[0]:
        return value[0]["number"]
    return value


def _result(control: str, kind: str, value: dict[str, Any]) -> dict[str, Any]:
    return {"from_name": control, "to_name": "text", "type": kind, "value": value}


def to_task(record: CaseRecord) -> dict[str, Any]:
    labels = record.labels
    choices = {
        "charges": labels.charges,
        "articles": labels.articles,
        "penalty_kind": [labels.penalty_kind] if labels.penalty_kind else [],
        "not_guilty": ["无罪"] if labels.not_guilty else [],
    }
    results = [_result(control, "choices", {"choices": list(chosen)}) for control, chosen in choices.items() if chosen]
    for control in _NUMBERS:
        if (number := getattr(labels, control)) is not None:
            results.append(_result(control, "number", {"number": number}))
    for index, (element, start, end) in enumerate(labels.evidence):
        span = {"start": start, "end": end, "text": record.fact[start:end], "labels": [element]}
        results.append({"id": f"span{index}", **_result("evidence", "labels", span)})
    about = {key: value for key, value in details(record).items() if key not in (*choices, *_NUMBERS)}
    data = {"text": record.fact, "defendant": record.defendant or "", **about, "all_criminals": list(record.criminals)}
    return {"data": data, "annotations": [{"was_cancelled": False, "result": results}] if results else []}


def labelling_config() -> str:
    """The configuration of a Label Studio project that shows every label of our export."""

    def choices(name: str, options: Iterable[str], settings: str) -> list[str]:
        lines = [f'  <Choice value="{option}"/>' for option in options]
        return [f'<Header value="{name}"/>', f'<Choices name="{name}" toName="text" {settings}>', *lines, "</Choices>"]

    seed = load_seed()
    lines = [
        '<Labels name="evidence" toName="text">',
        *(f'  <Label value="{element}"/>' for element in ELEMENTS),
        "</Labels>",
        '<Text name="text" value="$text"/>',
        *choices("charges", seed.charges, 'choice="multiple" layout="select"'),
        *choices("articles", seed.articles, 'choice="multiple" layout="select"'),
        *choices("penalty_kind", PenaltyKind, 'layout="select"'),
        *choices("not_guilty", ["无罪"], 'choice="multiple"'),
        *(f'<Header value="{name}"/><Number name="{name}" toName="text"/>' for name in _NUMBERS),
    ]
    return "\n  ".join(["<View>", *lines]) + "\n</View>"


if __name__ == "__main__":
    print(labelling_config())
