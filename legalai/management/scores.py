from collections.abc import Iterator, Mapping
from typing import Any


def score_lines(scores: Mapping[str, Any]) -> Iterator[str]:
    """`predictor.scoring.score`, for a terminal."""
    evidence = {f"{element} evidence": found for element, found in (scores["evidence"] or {}).items()}
    for name, section in ({task: scores[task] for task in ("charge", "article", "term")} | evidence).items():
        if section:
            yield f"{name} ({section['cases']} cases)"
            yield from (f"  {metric:<18} {value:.3f}" for metric, value in section.items() if isinstance(value, float))
