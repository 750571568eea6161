import random
from datetime import timedelta

import pytest
from django.utils import timezone
from sklearn.metrics import cohen_kappa_score

from annotation.cases.labels import predicted_labels
from annotation.cases.models import Case, CaseState
from annotation.formats.records import Labels
from annotation.overview import figures
from annotation.predictions.services import predict_cases
from annotation.reviews.models import Review
from annotation.reviews.services import flag_case, revert_case, save_review, set_double_review_percent
from annotation.templatetags.pages import percent


def review(case, author, *charges):
    case = Case.objects.get(pk=case.pk)
    save_review(case=case, author=author, labels=Labels(charges=charges), base_revision=case.state.revision)


def test_an_empty_home_offers_first_steps(analyst, client_for):
    text = client_for(analyst).get("/").text
    assert 'href="/imports/"' in text
    assert 'action="/imports/samples/"' in text


def test_each_queues_size_is_what_its_link_lists(admin, analyst, reviewer, client_for, add_cases):
    cases, client = add_cases(12), client_for(reviewer)
    set_double_review_percent(percent=100, user=admin)
    for case in cases[:3]:
        review(case, analyst, "盗窃")
    review(cases[0], reviewer, "诈骗")
    flag_case(case=cases[3], author=analyst, comment="看不懂", base_revision=0)
    CaseState.objects.filter(case__in=cases[3:7]).update(assignee=reviewer)
    CaseState.objects.filter(case__in=cases[2:8]).update(disagrees_with_court=True)
    queues = client.get("/").context["queues"]
    assert [queue.size for queue in queues] == [8, 0, 3, 2, 1, 1, 4]
    for queue in queues:
        assert client.get(f"/cases/?{queue.query}").context["page"].paginator.count == queue.size


def test_kappa_agrees_with_scikit_learn():
    rng = random.Random(0)
    for _ in range(10):
        firsts = rng.choices("abcd", k=30)
        seconds = [rng.choice([first, rng.choice("abcde")]) for first in firsts]
        pairs = list(zip(firsts, seconds, strict=True))
        assert figures.cohens_kappa(pairs) == pytest.approx(cohen_kappa_score(firsts, seconds))
    assert figures.cohens_kappa([]) is None
    assert figures.cohens_kappa([("a", "a")] * 3) is None


def test_agreement_is_between_first_and_second_reviews_not_settlements(admin, analyst, reviewer, add_cases):
    cases = add_cases(6)
    set_double_review_percent(percent=100, user=admin)
    answers = [("盗窃", "盗窃"), ("盗窃", "诈骗"), ("诈骗", "诈骗"), ("诈骗", "诈骗"), ("抢劫", "抢夺")]
    for case, (first, second) in zip(cases, answers, strict=False):
        review(case, analyst, first)
        review(case, reviewer, second)
    review(cases[1], admin, "盗窃")
    revert_case(case=cases[4], author=reviewer, revision=1, base_revision=2)
    review(cases[5], analyst, "盗窃")
    assert figures.agreement() == (4, 0.5, 0.5, None)


def test_acceptance_counts_only_the_reviews_that_count(admin, analyst, add_cases, live_model):
    cases = add_cases(4)
    predict_cases(cases=cases, version=live_model)
    predicted = [predicted_labels(case.state.prediction).charges for case in Case.objects.order_by("pk")]
    review(cases[0], analyst, *predicted[0])
    review(cases[1], analyst, *predicted[1])
    review(cases[1], analyst, "放火")
    set_double_review_percent(percent=100, user=admin)
    review(cases[2], analyst, *predicted[2])
    assert figures.acceptance() == (0.5, 2)


def test_reviews_are_counted_by_local_day(analyst, add_cases):
    cases = add_cases(3)
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    for case, moment in zip(cases, [midnight, midnight - timedelta(seconds=1), midnight - timedelta(3)], strict=True):
        review(case, analyst, "盗窃")
        Review.objects.filter(case=case).update(created_at=moment)
    assert list(figures.reviews_per_day(3).values()) == [0, 1, 1]


def test_a_share_is_100_percent_only_when_it_is_whole():
    assert [percent(share) for share in (0, 0.456, 0.9999, 1, None)] == ["0%", "46%", "99%", "100%", "–"]
