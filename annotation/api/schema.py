from typing import Any

from drf_spectacular.openapi import AutoSchema

_ERRORS = {
    "400": "Bad input. Each key names a field, or is `detail` or `non_field_errors`.",
    "401": "No valid token.",
    "403": "The user's role does not allow this.",
    "404": "Not found.",
    "409": "What the request rests on has changed, or no usable model is live.",
    "415": "The body is not in a form that this endpoint takes.",
}


class SchemaWithErrors(AutoSchema):
    """Adds the errors that any endpoint may give."""

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            for code, description in _ERRORS.items():
                body = {"application/json": {"schema": {"type": "object"}}}
                operation["responses"].setdefault(code, {"description": description, "content": body})
        return operation
