"""Grade many submissions at once, and then try alone each one that the machine may have let down."""

import os
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.marking.grader import Graded, Grader


def grade_all(
    grader: Grader, submissions: Sequence[Submission], jobs: int | None
) -> Generator[Graded, None, None]:
    """In the order in which they are finished. Close the iterator to stop the processes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    doubtful = []
    with ThreadPoolExecutor(jobs or min(cores, 8)) as threads:
        try:
            # No list of the futures is kept, since each holds a student's whole feedback.
            for future in as_completed([threads.submit(grader.grade, each, False) for each in submissions]):
                if (result := future.result()).grade.is_machines_fault:
                    doubtful.append(result.grade.submission)
                else:
                    yield result
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            grader.marker.pool.cancel()
            raise
    grader.marker.pool.close()  # The threads' idle servers hold memory.
    for submission in doubtful:
        yield grader.grade(submission, is_retry=True)
