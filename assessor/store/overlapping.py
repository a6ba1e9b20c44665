"""Letting other processes commit while several threads of this one keep reading a file.

SQLite makes a new reader wait for a commit that is pending, but not if its own process is reading already. So short
reads that overlap hold the file like one long read.
"""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, get_ident

_LONGEST_OVERLAP_SECONDS = 0.2
_LONGEST_WAIT_SECONDS = 2
"""The read that is waited for may itself be waiting for this thread."""


class Readers:
    def __init__(self) -> None:
        self._ended = Condition()
        self._by_thread = Counter[int]()
        self._since = 0.0

    @contextmanager
    def joined(self) -> Iterator[None]:
        """Around a read. If the file has been held for a while, it begins only after the others have ended."""
        thread = get_ident()
        with self._ended:
            if thread not in self._by_thread:
                self._ended.wait_for(self._may_begin, _LONGEST_WAIT_SECONDS)
            if not self._by_thread:
                self._since = time.monotonic()
            self._by_thread[thread] += 1
        try:
            yield
        finally:
            with self._ended:
                self._by_thread -= Counter([thread])
                self._ended.notify_all()

    def _may_begin(self) -> bool:
        return not self._by_thread or time.monotonic() - self._since < _LONGEST_OVERLAP_SECONDS
