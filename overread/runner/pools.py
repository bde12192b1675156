"""Work on cases ahead of the one being reported: calls in threads, stored answers in processes."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Protocol

import msgspec

from overread.errors import FatalError
from overread.runner.examiner import Examiner
from overread.runner.work import Job, Work
from overread.runs.file import encode_line

Sink = Callable[[bytes], None]
"""Takes each answer and record as a line of JSON."""

AHEAD_PER_CALL = 128
"""Cases queued for each call in flight, so that one slow call does not leave the others idle."""

_BATCH = 32
_CASES_PER_PROCESS = 100
_MOST_PROCESSES = 32


class StoppedError(Exception):
    """The pool was closed before this case was done."""


class Pool(Protocol):
    ahead: int
    """How many cases to submit before waiting for the first."""

    def submit(self, work: Work) -> None: ...

    def wait(self, case_id: str) -> None:
        """Return once the sink has all of the case's records. Raises FatalError or StoppedError."""

    def close(self) -> None:
        """Abandon what is not done."""


def open_pool(examiner: Examiner, sink: Sink, concurrency: int, cases: int = 0) -> Pool:
    """`cases` is how many there will be, where other cores are free to grade them."""
    if examiner.settings.makes_calls:
        return CallPool(examiner, sink, concurrency)
    processes = min(_cores(), cases // _CASES_PER_PROCESS, _MOST_PROCESSES)
    return GradingPool(examiner, sink, processes) if processes > 1 else InlinePool(examiner, sink)


def in_order(pool: Pool, works: Iterable[Work], ahead: int) -> Iterator[str]:
    """Yield each case's id when it is done, with at most `ahead` cases submitted and not yet yielded."""
    works = iter(works)
    queued: deque[str] = deque()
    while True:
        for work in islice(works, ahead - len(queued)):
            pool.submit(work)
            queued.append(work.id)
        if not queued:
            return
        pool.wait(queued[0])
        yield queued.popleft()


class CallPool:
    def __init__(self, examiner: Examiner, sink: Sink, concurrency: int) -> None:
        self.ahead = AHEAD_PER_CALL * concurrency
        self._examiner, self._sink = examiner, sink
        # Spare threads start the next calls while answers are graded. One call at a time stays strictly in order.
        self._threads = ThreadPoolExecutor(3 * concurrency - 2, "overread-call")
        self._turns = threading.Semaphore(concurrency)
        examiner.turn = self._turn
        self._futures: dict[str, list[Future[None]]] = {}
        self._fatal: FatalError | None = None
        self._closed = False

    def submit(self, work: Work) -> None:
        with suppress(RuntimeError):  # Closed from another thread.
            self._futures[work.id] = [self._threads.submit(self._run, job) for job in self._examiner.jobs(work)]

    def wait(self, case_id: str) -> None:
        try:
            for future in self._futures.pop(case_id):
                future.result()
        except (KeyError, CancelledError, StoppedError):
            raise self._fatal or StoppedError from None

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._examiner.close()
        self._threads.shutdown()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._turns:
            if self._closed or self._fatal:
                raise StoppedError
            try:
                yield
            except FatalError as error:
                self._fatal = self._fatal or error  # Before the next call can start.
                raise

    def _run(self, job: Job) -> None:
        try:
            record = self._examiner.examine(job, lambda answer: self._sink(encode_line(answer)))
            if self._closed and record.verdict == "ERROR":
                raise StoppedError  # We cut that call off: it says nothing of the agent.
            self._sink(encode_line(record))
        except FatalError as error:
            self._fatal = self._fatal or error
            raise self._fatal from None


class InlinePool:
    ahead = 1

    def __init__(self, examiner: Examiner, sink: Sink) -> None:
        self._examiner, self._sink = examiner, sink
        self._works: dict[str, Work] = {}

    def submit(self, work: Work) -> None:
        self._works[work.id] = work

    def wait(self, case_id: str) -> None:
        if (work := self._works.pop(case_id, None)) is None:
            raise StoppedError
        for line in _grade(self._examiner, work):
            self._sink(line)

    def close(self) -> None:
        self._works.clear()


class GradingPool:
    def __init__(self, examiner: Examiner, sink: Sink, processes: int) -> None:
        self.ahead = 4 * _BATCH * processes
        self._examiner, self._sink = examiner, sink
        self._is_warm = False
        # Forking spares each process the imports and the lexicon, but is safe only on Linux.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._processes = ProcessPoolExecutor(processes, context, _start_grader, (examiner,))
        self._batch: list[Work] = []
        self._places: dict[str, tuple[Future[list[list[bytes]]], int]] = {}

    def submit(self, work: Work) -> None:
        if not self._is_warm:
            self._is_warm = bool(_grade(self._examiner, work))
        self._batch.append(work)
        if len(self._batch) == _BATCH:
            self._flush()

    def wait(self, case_id: str) -> None:
        if case_id not in self._places:
            self._flush()
        future, position = self._places.pop(case_id)
        try:
            lines = future.result()[position]
        except BrokenExecutor:
            raise FatalError(f"a grading process died at or soon after case {case_id!r}") from None
        for line in lines:
            self._sink(line)

    def close(self) -> None:
        self._processes.shutdown(cancel_futures=True)

    def _flush(self) -> None:
        try:
            future = self._processes.submit(_grade_batch, msgspec.json.encode(self._batch))
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        self._places.update((work.id, (future, position)) for position, work in enumerate(self._batch))
        self._batch = []


_examiner: Examiner
_YOUNG_OBJECTS = 50_000  # At Python's 700, a report outlives a few collections, and sets off those of the lexicon.


def _start_grader(examiner: Examiner) -> None:
    global _examiner
    _examiner = examiner
    gc.freeze()  # Collecting the parent's objects would copy every page that holds one.
    gc.set_threshold(_YOUNG_OBJECTS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _grade_batch(works: bytes) -> list[list[bytes]]:
    return [_grade(_examiner, work) for work in msgspec.json.decode(works, type=list[Work])]


def _grade(examiner: Examiner, work: Work) -> list[bytes]:
    return [encode_line(examiner.examine(job)) for job in examiner.jobs(work)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
