import json

import pytest

from predictor.__main__ import main
from predictor.bundle import read_manifest, training_hashes
from predictor.inference import Predictor
from predictor.labels import term_class
from predictor.schema import Fact
from predictor.settings import DataSettings
from predictor.training.progress import TrainingError
from predictor.training.snapshot import Snapshot

QUICK = {"ceen.epochs": 1, "dpcnn.epochs": 1}


def top(bundle, case):
    [prediction] = Predictor.load(bundle).predict([Fact(case["text"])])
    return prediction


def weights(bundle):
    return read_manifest(bundle)["files"]["weights.safetensors"]


@pytest.mark.parametrize("recipe", ["ceen", "dpcnn"])
def test_each_network_learns_alone_from_partly_labelled_cases(fiction, recipe):
    cases = (
        fiction.cases(30, charges=[], evidence={})
        + fiction.cases(30, 30, articles=[], months=None)
        + fiction.cases(30, 60)
        + fiction.cases(5, 90, charges=[], articles=[])
        + fiction.cases(50, 100, split="valid")
    )
    scores = read_manifest(fiction.train(cases, recipe, {"ceen.epochs": 4}))["scores"]
    assert scores["charge"]["top1"] > 0.9 and scores["article"]["top1"] > 0.9


def test_one_case_without_a_term_trains(fiction):
    [case] = fiction.cases(1, months=None)
    prediction = top(fiction.train([case], options=QUICK | {"words.skip_gram": True}), case)
    assert prediction["charges"][0]["label"] == "盗窃"
    assert len(prediction["charges"]) == len(prediction["articles"]) == 5
    assert [notice["code"] for notice in prediction["warnings"]] == ["term_untrained"]


def test_articles_alone_teach_charges(fiction):
    cases = fiction.cases(20, charges=[])
    assert top(fiction.train(cases, options={"members": "ngrams"}), cases[1])["charges"][0]["label"] == "诈骗"


def test_the_seed_decides_the_weights(fiction):
    options = QUICK | {"words.skip_gram": True}
    first, again, other = (weights(fiction.train(fiction.cases(10), options=options, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_stopped_run_resumes_to_the_same_weights(fiction, tmp_path):
    def stop(event):
        if event["event"] == "epoch":
            raise KeyboardInterrupt

    cases, options, events = fiction.cases(10), {"ceen.epochs": 2}, []
    with pytest.raises(KeyboardInterrupt):
        fiction.train(cases, "ceen", options, stop, checkpoints=tmp_path)
    resumed = fiction.train(cases, "ceen", options, events.append, checkpoints=tmp_path)
    assert [event["epoch"] for event in events if event["event"] == "epoch"] == [2]
    assert weights(resumed) == weights(fiction.train(cases, "ceen", options))


def test_nan_loss_fails_the_run(fiction):
    with pytest.raises(TrainingError, match="NaN"):
        fiction.train(fiction.cases(10), "dpcnn", {"dpcnn.learning_rate": 1e30})


def test_without_a_valid_split_some_of_train_is_held_out_but_no_review(fiction):
    cases = fiction.cases(50) + fiction.cases(50, 50, source="review") + fiction.cases(9, 100, split="test")
    train, valid = Snapshot(fiction.snapshot(cases)).choose(DataSettings(), 0)
    assert (len(train), len(valid)) == (90, 10)
    assert not any(entry.reviewed for entry in valid)


def test_the_papers_filters(fiction):
    cases = [*fiction.cases(11), fiction.case(20, "盗窃", "诈骗"), fiction.case(21, "诈骗")]

    def charges(**filters):
        train, _ = Snapshot(fiction.snapshot(cases)).choose(DataSettings(**filters), 0)
        return sorted("+".join(entry.charges) for entry in train)

    assert charges(single_label=True, min_label_cases=3) == ["盗窃"] * 3 + ["诈骗"] * 3
    assert charges(top_articles=2) == ["盗窃"] * 3 + ["盗窃+诈骗"] + ["诈骗"] * 3
    assert len(charges(sample=4)) == 4


def run_command(capsys, *arguments):
    status = main(["train", *map(str, arguments)])
    return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_the_command_reports_progress_as_json_lines(fiction, tmp_path, capsys):
    options = [f"{key}={value}" for key, value in (fiction.small | QUICK).items()]
    status, events = run_command(capsys, fiction.snapshot(fiction.cases(10)), tmp_path / "model", "--set", *options)
    fractions = [event["fraction"] for event in events if event["event"] == "progress"]
    assert status == 0
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert [event["member"] for event in events if event["event"] == "epoch"] == ["ceen", "dpcnn", "ngrams"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "nothing to train on"),
        (["--recipe", "magic"], "no recipe magic"),
        (["--epochs", "0"], "the least is 1"),
        (["--set", "ceen.size=3"], "no option ceen.size"),
        (["--set", "ceen.extractor=maybe"], "true or false"),
        (["--set", "members=svm"], "choose from ceen"),
    ],
)
def test_the_command_names_the_cause_of_a_failure(fiction, tmp_path, capsys, arguments, cause):
    snapshot = fiction.snapshot(fiction.cases(3, split="test"))
    status, events = run_command(capsys, snapshot, tmp_path / "model", *arguments)
    assert (status, events[-1]["event"]) == (1, "error")
    assert cause in events[-1]["message"]
    assert list(tmp_path.iterdir()) == []


def test_a_broken_snapshot_line_is_named(fiction):
    with pytest.raises(TrainingError, match=r"Line 2 .* lacks"):
        fiction.train([*fiction.cases(1), {"text": "只有文字"}])


def test_a_teacher_supplies_what_the_labels_lack(fiction, fusion_bundle):
    # Only the thefts have a term, so the others' can come from nowhere but the teacher.
    cases = [case | {"months": None} if case["charges"] != ["盗窃"] else case for case in fiction.cases(100, 1000)]
    cases += [fiction.case(number, "放火") for number in range(1100, 1120)]
    options = {"dpcnn.epochs": 5, "dpcnn.teacher_weight": 2}
    alone, taught = (fiction.train(cases, "dpcnn", options, teacher=teacher) for teacher in (None, fusion_bundle))
    unseen = [fiction.case(1200 + number, charge) for number, charge in enumerate(fiction.crimes)]

    def right_terms(bundle):
        return sum(top(bundle, case)["term"]["class"] == term_class(case["months"]) for case in unseen[:-1])

    assert right_terms(alone) < right_terms(taught) == len(unseen) - 1
    assert top(taught, unseen[-1])["charges"][0]["label"] == "放火"  # which the teacher does not know
    assert training_hashes(fusion_bundle) < training_hashes(taught)


def test_a_teacher_that_is_no_model_is_refused(fiction, tmp_path, capsys):
    snapshot = str(fiction.snapshot(fiction.cases(5)))
    assert main(["train", snapshot, str(tmp_path / "bundle"), "--teacher", snapshot]) == 1
    assert "manifest.json" in json.loads(capsys.readouterr().out)["message"]
