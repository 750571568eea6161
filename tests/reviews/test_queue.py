from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from annotation.cases.models import Case, CaseState, Status
from annotation.formats.records import Labels
from annotation.reviews import queue
from annotation.reviews.models import Claim, Review
from annotation.reviews.queue import Leftovers, leftovers, next_case_id, renew_claim, skip_case
from annotation.reviews.services import StaleReviewError, flag_case, save_review, set_double_review_percent

THEFT = Labels(("盗窃",))


def take(user, **filters):
    return next_case_id(user=user, selection=CaseState.objects.filter(**filters), any_status="status" in filters)


def review(case_id, user, labels=THEFT):
    case = Case.objects.get(pk=case_id)
    save_review(case=case, author=user, labels=labels, base_revision=case.state.revision)


def at_once(work, users):
    start = Barrier(len(users))

    def run(user):
        start.wait()
        try:
            return work(user)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(users)) as pool:
        return list(pool.map(run, users))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("percent", [0, 100])
def test_people_working_at_once_are_never_handed_the_same_case(add_cases, make_user, admin, percent):
    cases = add_cases(18)
    set_double_review_percent(percent=percent, user=admin)

    def work(user):
        handed = []
        while case_id := take(user):
            assert Claim.objects.get(pk=case_id).user == user
            review(case_id, user)
            handed.append(case_id)
        return handed

    by_user = at_once(work, [make_user(f"analyst{number}") for number in range(6)])
    by_user.append(work(admin))
    assert all(len(set(handed)) == len(handed) for handed in by_user)
    assert sorted(pk for handed in by_user for pk in handed) == sorted(
        [each.pk for each in cases] * (2 if percent else 1)
    )
    assert set(CaseState.objects.values_list("status", flat=True)) == {Status.REVIEWED}


@pytest.mark.django_db(transaction=True)
def test_of_saves_at_once_from_one_copy_only_one_wins(add_cases, make_user):
    [case] = add_cases(1)

    def work(user):
        try:
            return save_review(case=Case.objects.get(pk=case.pk), author=user, labels=THEFT, base_revision=0)
        except StaleReviewError:
            return None

    saved = at_once(work, [make_user(f"analyst{number}") for number in range(5)])
    assert [each for each in saved if each] == [Review.objects.get()]


def test_the_least_certain_comes_first_and_asking_twice_gives_it_again(add_cases, analyst):
    first, second, third = add_cases(3)
    CaseState.objects.filter(pk=second.pk).update(priority=0.5)
    assert take(analyst) == second.pk
    CaseState.objects.filter(pk=third.pk).update(priority=0.9)
    assert take(analyst) == second.pk
    review(second.pk, analyst)
    assert next_case_id(user=analyst, selection=CaseState.objects.order_by("pk")) == first.pk


def test_an_abandoned_case_returns(add_cases, analyst, reviewer):
    [case] = add_cases(1)
    assert (take(analyst), take(reviewer)) == (case.pk, None)
    assert renew_claim(case=case, user=reviewer) == analyst
    Claim.objects.update(expires_at=timezone.now())
    assert take(reviewer) == case.pk
    assert renew_claim(case=case, user=analyst) == reviewer


def test_opening_another_case_does_not_give_away_the_first(add_cases, analyst, reviewer):
    first, second = add_cases(2)
    assert take(analyst) == first.pk
    renew_claim(case=second, user=analyst)
    assert take(reviewer) is None


def test_reading_her_own_first_review_does_not_block_the_second(add_cases, analyst, admin):
    [case] = add_cases(1)
    set_double_review_percent(percent=100, user=admin)
    review(case.pk, analyst)
    renew_claim(case=case, user=analyst)
    assert (take(analyst), take(admin)) == (None, case.pk)


def test_a_holder_keeps_the_second_review_when_somebody_else_saves_the_first(add_cases, analyst, reviewer, admin):
    [case] = add_cases(1)
    set_double_review_percent(percent=100, user=admin)
    take(analyst)
    review(case.pk, reviewer)
    assert (take(admin), take(analyst)) == (None, case.pk)


def test_assigned_cases_come_first_and_go_to_nobody_else(add_cases, analyst, reviewer):
    free, assigned = add_cases(2)
    CaseState.objects.filter(pk=assigned.pk).update(assignee=analyst)
    assert take(reviewer, pk=assigned.pk) is None
    assert (take(analyst), take(reviewer)) == (assigned.pk, free.pk)


def test_an_empty_queue_knows_what_is_left(add_cases, analyst, reviewer):
    held, skipped, assigned, flagged, done = add_cases(5)
    take(reviewer)
    skip_case(case=skipped, user=analyst)
    CaseState.objects.filter(pk=assigned.pk).update(assignee=reviewer)
    flag_case(case=flagged, author=analyst, comment="?", base_revision=0)
    review(done.pk, analyst)
    renew_claim(case=done, user=reviewer)
    assert take(analyst) is None
    assert leftovers(user=analyst, selection=CaseState.objects.all()) == Leftovers(1, 1, 1, 0, 1)
    assert take(reviewer, pk=skipped.pk) == skipped.pk
    assert take(reviewer, pk=held.pk) == held.pk


def test_queues_of_flagged_and_reviewed_cases_come_to_an_end(add_cases, analyst, reviewer):
    flagged, reviewed = add_cases(2)
    flag_case(case=flagged, author=analyst, comment="?", base_revision=0)
    assert take(analyst, status=Status.FLAGGED) == flagged.pk
    flag_case(case=flagged, author=analyst, comment="still unclear", base_revision=1)
    assert take(analyst, status=Status.FLAGGED) is None
    review(reviewed.pk, analyst)
    assert take(reviewer, status=Status.REVIEWED) == reviewed.pk
    review(reviewed.pk, reviewer)
    assert take(reviewer, status=Status.REVIEWED) is None


def test_disputes_go_to_reviewers_only(add_cases, analyst, reviewer, admin):
    [case] = add_cases(1)
    set_double_review_percent(percent=100, user=admin)
    review(case.pk, analyst)
    review(case.pk, admin, Labels(("诈骗",)))
    renew_claim(case=case, user=analyst)
    assert (take(analyst, status=Status.DISPUTED), take(reviewer, status=Status.DISPUTED)) == (None, case.pk)


def test_two_people_do_not_pass_a_reviewed_case_back_and_forth(add_cases, analyst, reviewer):
    [case] = add_cases(1)
    review(case.pk, analyst)
    assert take(reviewer, status=Status.REVIEWED) == case.pk
    review(case.pk, reviewer)
    assert take(analyst, status=Status.REVIEWED) is None


def test_the_queue_looks_again_when_others_took_all_that_it_saw(analyst, reviewer, add_cases, monkeypatch):
    first, second = add_cases(2)
    lock_states = queue.lock_states

    def lock_too_late(case_ids):
        Claim.objects.get_or_create(
            case=first, user=reviewer, defaults={"expires_at": timezone.now() + queue.CLAIM_LIFETIME}
        )
        return lock_states(case_ids)

    monkeypatch.setattr(queue, "_CANDIDATES", 1)
    monkeypatch.setattr(queue, "lock_states", lock_too_late)
    assert take(analyst) == second.pk
