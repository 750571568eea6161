from concurrent.futures import ThreadPoolExecutor

from legalai.sqlite.base import _Turnstile
from tests.services import wait_until


def test_waiting_threads_pass_in_one_turn_and_then_let_other_processes_in(tmp_path):
    ours, theirs = _Turnstile(str(tmp_path / "turn")), _Turnstile(str(tmp_path / "turn"))

    def place_in_turn(turnstile):
        with turnstile.passing(patience=0):
            return turnstile._passed

    with ThreadPoolExecutor(5) as pool, ours.passing(patience=0):
        waiting = [pool.submit(place_in_turn, ours) for _ in range(5)]
        wait_until(lambda: len(ours._waiting) == 5, seconds=60, pause=0.01)
    assert sorted(each.result() for each in waiting) == [1, 2, 3, 4, 5]
    assert place_in_turn(theirs) == 0
