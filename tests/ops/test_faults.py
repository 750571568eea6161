"""The short form of `benchmarks.faults`: each kind of process is killed, and each kind of work is struck."""

from collections import Counter

from benchmarks.faults import run_faults

CELLS = {
    "sqlite": [("import", "worker"), ("promotion", "web"), ("training", "trainer")],
    "postgresql": [("import", "redis"), ("import", "postgres"), ("prediction", "worker")],
}


def test_a_kill_loses_nothing_and_stores_nothing_twice(engine, tiny_bundle, tmp_path):
    report = run_faults(engine, CELLS[engine], tmp_path, tiny_bundle, seed=1, LEGALAI_JOB_SILENCE_SECONDS="15")
    assert (report.problems, report.lost, report.duplicated) == ([], 0, 0)
    assert report.faults == Counter(victim for _, victim in CELLS[engine])
    assert report.reviews
