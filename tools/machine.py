"""Share the computer between jobs, and the build folder between builds."""

import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache

import filelock
import joblib
import psutil

from tools import ROOT

BYTES_PER_JOB = 2e9
THREAD_SETTINGS = ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS")


def job_count() -> int:
    """JOBS, or else as many as the cores and the free memory allow."""
    if setting := os.environ.get("JOBS"):
        if not setting.isdecimal() or int(setting) < 1:
            sys.exit(f"JOBS must be a whole number from 1 up, not {setting!r}.")
        return int(setting)
    return max(1, min(joblib.cpu_count(), int(psutil.virtual_memory().available / BYTES_PER_JOB)))


def thread_limits(jobs: int) -> dict[str, str]:
    """Environment variables that give one of `jobs` processes its share of the cores."""
    share = str(-(-joblib.cpu_count() // jobs))
    return {name: os.environ.get(name, share) for name in THREAD_SETTINGS}


@contextmanager
def job_pool(jobs: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that start processes. Ctrl+C or SIGTERM ends those, and their kernels too."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ThreadPoolExecutor(jobs) as pool:
        try:
            yield pool
        except KeyboardInterrupt:
            pool.shutdown(wait=False, cancel_futures=True)
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            sys.exit("Interrupted.")


@cache
def claim_build_folder() -> filelock.BaseFileLock:
    """Keep other builds out until this process ends."""
    lock = filelock.FileLock(ROOT / "_build" / "lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        sys.exit("Another build is running in this folder. Wait for it to end, or stop it.")
    return lock
