import subprocess
import sys
from itertools import count

import psutil
import pytest
import torch

from predictor import inference
from predictor.schema import Fact


@pytest.fixture
def two_processes(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    monkeypatch.setattr(inference, "_CHUNK", 3)


def test_processes_give_the_same_answers_in_order(fiction, fusion_bundle, two_processes, monkeypatch):
    predictor = inference.Predictor.load(fusion_bundle)
    facts = [Fact(case["text"]) for case in fiction.cases(40, 500)]
    expected = predictor.predict(facts)
    monkeypatch.setattr(predictor, "predict_chunk", None)  # this process must not be the one that predicts
    shared = [prediction for prediction, _ in predictor.predict_many(facts)]
    assert [(p["text"], p["charges"][0]["label"], p["term"]["class"]) for p in shared] == [
        (p["text"], p["charges"][0]["label"], p["term"]["class"]) for p in expected
    ]


def test_an_endless_input_is_read_only_a_little_ahead_and_closing_ends_the_processes(fusion_bundle, two_processes):
    numbers, before = count(), set(psutil.Process().children())
    results = inference.Predictor.load(fusion_bundle).predict_many(Fact(f"窃得手机{n}部") for n in numbers)
    next(results)
    started = [child for child in set(psutil.Process().children()) - before if "spawn_main" in str(child.cmdline())]
    results.close()
    assert next(numbers) < 50
    assert started and not any(child.is_running() for child in started)


def test_the_processes_end_when_their_parent_is_killed():
    program = (
        "import itertools, sys; from predictor.parallel import map_in_processes;"
        "results = map_in_processes(abs, itertools.count()); print(next(results), flush=True); sys.stdin.read()"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = [child for child in psutil.Process(parent.pid).children() if "spawn_main" in str(child.cmdline())]
        parent.kill()
    _, alive = psutil.wait_procs(children, timeout=60)
    assert children and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
