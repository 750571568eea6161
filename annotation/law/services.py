"""Every change to the law catalog."""

from collections.abc import Mapping

from django.db import transaction

from annotation.accounts import audit
from annotation.accounts.models import Action, User
from annotation.law.models import StatuteText
from annotation.locks import Lock, hold


@transaction.atomic
def store_statute(*, texts: Mapping[str, str], user: User | None) -> int:
    """Store the official text by article number. Articles that `texts` lacks keep the text that they have."""
    hold(Lock.CATALOG)
    rows = [StatuteText(article=number, text=text) for number, text in texts.items()]
    StatuteText.objects.bulk_create(rows, update_conflicts=True, unique_fields=["article"], update_fields=["text"])
    audit.record(Action.CATALOG_EDIT, user, statute_articles=len(rows))
    return len(rows)
