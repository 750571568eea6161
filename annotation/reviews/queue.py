"""Hands each case to one person at a time."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.http import Http404, QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.accounts.models import User
from annotation.cases.models import Case, CaseState, Status
from annotation.cases.state import lock_states
from annotation.reviews.models import Claim, Review, Skip

CLAIM_LIFETIME = timedelta(minutes=20)
SKIP_LIFETIME = timedelta(hours=12)
_CANDIDATES = 50


@dataclass(frozen=True)
class Leftovers:
    """Counts of selected cases that are unfinished but cannot be handed to this user now."""

    held_by_others: int
    skipped: int
    waiting_for_others: int  # assigned to somebody else, or awaiting a second review of her first
    disputed: int
    flagged: int

    @property
    def unfinished(self) -> bool:
        return any(astuple(self))


def next_case_id(*, user: User, selection: QuerySet[CaseState], any_status: bool = False) -> int | None:
    """Claim the user's next case among `selection`, in its own order if it has one, else by what it would teach.

    With `any_status`, for a selection that names a status, cases of that status are handed out too.
    """
    queues = _queues(user, selection, any_status)
    if CaseState.objects.filter(assignee=user).exists():
        queues.insert(-1, queues[-1].filter(status=Status.UNREVIEWED, assignee=user))
    for candidates in _held_first(user, queues):
        # While she waits for the lock, others may take every case that she saw. That does not make the queue empty.
        while case_ids := list(candidates.values_list("pk", flat=True)[:_CANDIDATES]):
            for case_id in case_ids:
                with transaction.atomic():
                    if lock_states([case_id]) and candidates.filter(pk=case_id).exists():
                        _claim(case_id, user)
                        return int(case_id)
    return None


def remaining(*, user: User, selection: QuerySet[CaseState], any_status: bool = False) -> int:
    """How many cases of `selection` could be handed to the user now."""
    return sum(queue.count() for queue in _queues(user, selection, any_status))


def names_status(parameters: QueryDict) -> bool:
    """Whether these case filters ask for cases that somebody has already dealt with."""
    return bool(
        parameters.get("status") or parameters.get("reviewer") or parameters.get("conflict") in ("analyst", "suspect")
    )


def other_holder(*, case: Case, user: User) -> User | None:
    return next((claim.user for claim in _live_claims().filter(pk=case.pk) if claim.user_id != user.pk), None)


@transaction.atomic
def renew_claim(*, case: Case, user: User) -> User | None:
    """Keep the case for the user while she works on it. Gives whoever else holds it instead."""
    lock_case(case)
    other = other_holder(case=case, user=user)
    state = CaseState.objects.get(pk=case.pk)
    # Reading a case that only somebody else can take further must not keep it from them.
    only_reading = (state.status == Status.AWAITING_SECOND and state.reviewer_id == user.pk) or (
        state.status == Status.DISPUTED and not user.is_reviewer
    )
    if other is None and not only_reading:
        _claim(case.pk, user)
    return other


@transaction.atomic
def skip_case(*, case: Case, user: User) -> None:
    """Leave the case to others for a while."""
    lock_case(case)
    Claim.objects.filter(case=case, user=user).delete()
    Skip.objects.update_or_create(case=case, user=user, defaults={"expires_at": timezone.now() + SKIP_LIFETIME})


def unskip_cases(*, selection: QuerySet[CaseState], user: User) -> None:
    Skip.objects.filter(user=user, case_id__in=selection.values("pk")).delete()


def lock_case(case: Case) -> None:
    if not lock_states([case.pk]):
        raise Http404(_("This case has been deleted."))


def leftovers(*, user: User, selection: QuerySet[CaseState], any_status: bool = False) -> Leftovers:
    """Why an empty queue is not yet "done"."""
    wanted = selection if any_status else selection.filter(status__in=[Status.UNREVIEWED, Status.AWAITING_SECOND])
    others_first = Q(status=Status.UNREVIEWED, assignee__isnull=False) & ~Q(assignee=user)
    return Leftovers(
        held_by_others=wanted.filter(pk__in=_live_claims().exclude(user=user).values("case_id")).count(),
        skipped=wanted.filter(pk__in=_live_skips(user).values("case_id")).count(),
        waiting_for_others=wanted.filter(others_first | Q(status=Status.AWAITING_SECOND, reviewer=user)).count(),
        disputed=selection.filter(status=Status.DISPUTED).count(),
        flagged=selection.filter(status=Status.FLAGGED).count(),
    )


def _queues(user: User, selection: QuerySet[CaseState], any_status: bool) -> list[QuerySet[CaseState]]:
    """The cases that are free for the user, most urgent first. No case is in two queues."""
    ordered = _free_for(user, selection if selection.ordered else selection.order_by("-priority", "pk"))
    queues = [ordered.filter(status=Status.DISPUTED)] if user.is_reviewer and any_status else []
    queues.append(ordered.filter(status=Status.AWAITING_SECOND).exclude(reviewer=user))
    if any_status:
        # What she has just been through does not come round again, unless a model has doubted it since.
        seen = Review.objects.filter(author=user, created_at__gt=timezone.now() - SKIP_LIFETIME).values("case_id")
        due = ~Q(pk__in=seen) | Q(case__label_doubt__revision=F("revision"))
        unfinished = Q(status__in=[Status.UNREVIEWED, Status.FLAGGED])
        queues.append(ordered.filter(unfinished | (Q(status=Status.REVIEWED) & due)))
    else:
        queues.append(ordered.filter(status=Status.UNREVIEWED))
    return queues


def _held_first(user: User, queues: list[QuerySet[CaseState]]) -> Iterator[QuerySet[CaseState]]:
    """A case that she already holds comes first, so that asking twice gives the same one."""
    for case_id in _live_claims().filter(user=user).order_by("-expires_at").values_list("pk", flat=True)[:_CANDIDATES]:
        yield from (queue.filter(pk=case_id) for queue in queues)
    yield from queues


def _free_for(user: User, states: QuerySet[CaseState]) -> QuerySet[CaseState]:
    return (
        # An assignment covers the first review; the second must be somebody else's.
        states.filter(Q(assignee=None) | Q(assignee=user) | ~Q(status=Status.UNREVIEWED))
        .exclude(pk__in=_live_claims().exclude(user=user).values("case_id"))
        .exclude(pk__in=_live_skips(user).values("case_id"))
    )


def _live_claims() -> QuerySet[Claim]:
    return Claim.objects.filter(expires_at__gt=timezone.now())


def _live_skips(user: User) -> QuerySet[Skip]:
    return Skip.objects.filter(user=user, expires_at__gt=timezone.now())


def _claim(case_id: int, user: User) -> None:
    # Her other claims stay: she may have those cases open in other tabs.
    claim = Claim(case_id=case_id, user=user, expires_at=timezone.now() + CLAIM_LIFETIME)
    Claim.objects.bulk_create(
        [claim], update_conflicts=True, unique_fields=["case"], update_fields=["user", "expires_at"]
    )
