"""Work side by side."""

import pickle
import threading
import time

import pytest

from readreel import progress
from readreel.scan.ppocr import PPOCR
from readreel.threads import AHEAD, side_by_side, useful_threads


def test_items_run_together_and_come_in_order():
    meeting = threading.Barrier(2, timeout=10)

    def work(item):
        meeting.wait()
        time.sleep(0.05 * (item % 2 == 0))
        return item, useful_threads()

    assert list(side_by_side(work, range(4), 2, lambda _: None)) == [(item, 1) for item in range(4)]


@pytest.mark.parametrize("threads", [1, 2])
def test_the_items_progress_adds_up(threads):
    shares = []

    def work(_):
        with progress.task("Scanning", 10) as report:
            report(5)
            time.sleep(0.25)

    list(side_by_side(work, range(2), threads, shares.append))
    assert shares == sorted(shares)
    assert (0.25 if threads == 1 else 0.5) in shares
    assert shares[-1] == 1


def test_a_cancel_stops_the_work_that_is_under_way():
    started, finished = [], []

    def work(item):
        started.append(item)
        with progress.task("Scanning", 1000) as report:
            for done in range(1000):
                report(done)
                time.sleep(0.01)
        finished.append(item)

    def cancel(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(side_by_side(work, range(50), 2, cancel))
    assert (len(started) <= 4, finished) == (True, [])
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("readreel-side")]


def test_results_do_not_pile_up_before_a_slow_consumer():
    started = []
    results = side_by_side(started.append, range(100), 2, lambda _: None)
    next(results)
    time.sleep(0.1)
    assert len(started) <= 2 * AHEAD + 1


def test_an_error_comes_in_its_turn():
    results = side_by_side(lambda item: 1 // item, [1, 0, 1], 2, lambda _: None)
    assert next(results) == 1
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_a_watcher_that_does_not_return_pauses_the_work():
    steps, during_pause = [], []

    def work(_):
        with progress.task("Scanning", 40) as report:
            for done in range(40):
                report(done)
                steps.append(time.sleep(0.01))

    def pause(_):
        if not during_pause:
            before = len(steps)
            time.sleep(0.3)
            during_pause.append(len(steps) - before)

    list(side_by_side(work, range(2), 2, pause))
    assert during_pause[0] <= 2


def test_the_spotter_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(PPOCR())).identity == PPOCR().identity
