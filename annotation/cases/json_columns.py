import json
from typing import Any

import orjson


class FastDecoder(json.JSONDecoder):
    """For a large JSON column, which the standard decoder makes the dearest part of a list of cases."""

    def __init__(self) -> None:
        """Django makes one for each value, so it must not build the standard scanner."""

    def decode(self, s: str, *_: Any) -> Any:
        return orjson.loads(s)
