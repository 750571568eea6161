"""Showing a service's refusal on the page that asked."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        for field, errors in error.update_error_dict({}).items():
            form.add_error(field if field in form.fields else None, ValidationError(errors))


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        for message in error.messages:
            messages.error(request, message)


def require_valid(form: BaseForm) -> None:
    """For a form that is not shown again, so each message names its field."""
    if not form.is_valid():
        raise ValidationError(
            [
                f"{form[name].label}: {message}" if name in form.fields else str(message)
                for name, errors in form.errors.items()
                for message in errors
            ]
        )
