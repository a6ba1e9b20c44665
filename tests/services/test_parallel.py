import threading

import pytest

from assessor.errors import ServiceError
from assessor.services.parallel import in_parallel


def test_threads_get_ahead_of_the_caller_but_start_nothing_after_a_failure():
    started, third_began = [], threading.Event()

    def task(item):
        started.append(item)
        if item == 2:
            third_began.set()
            raise ServiceError("No.")

    results = in_parallel(task, range(9), 1, lambda: None, ahead=5)
    next(results)
    assert third_began.wait(30)
    with pytest.raises(ServiceError):
        list(results)
    assert started == [0, 1, 2]
