"""Measures one spark-submit."""

from __future__ import annotations

import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path
from typing import Any

import psutil

POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float  # Of the whole process tree.
    executor_cpu: float  # Of Spark's tasks and Python workers.
    peak_megabytes: float
    longest_tasks: list[float]  # The wall times of two, since the read of a file cannot be split.


def measure(arguments: Sequence[str]) -> Cost:
    with tempfile.TemporaryDirectory() as events:
        logging = ["-c", "spark.eventLog.enabled=true", "-c", f"spark.eventLog.dir={events}"]
        started, before = time.monotonic(), _reaped_cpu()
        process = psutil.Popen(["spark-submit", *logging, *arguments], stdout=subprocess.DEVNULL)
        workers, peak = _watch(process)
        if process.returncode:
            raise SystemExit(f"spark-submit failed: {' '.join(arguments)}")
        tasks = _task_metrics(Path(events))
        return Cost(
            wall=time.monotonic() - started,
            cpu=_reaped_cpu() - before + workers,
            executor_cpu=sum(task["Executor CPU Time"] for task in tasks) / 1e9 + workers,
            peak_megabytes=peak / 1e6,
            longest_tasks=nlargest(2, (task["Executor Run Time"] / 1e3 for task in tasks)),
        )


def _watch(process: psutil.Popen) -> tuple[float, int]:
    """Returns the peak memory, and the CPU of the Python workers, which nobody waits for."""
    workers: dict[int, float] = {}
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            tree = [process, *process.children(recursive=True)]
            # A child that the JVM has not yet replaced with its program shows the JVM's memory.
            pythons = [member for member in tree if member.name().startswith("python")]
            peak = max(peak, sum(member.memory_info().rss for member in [process, *pythons]))
            for member in pythons:
                if "pyspark.daemon" in member.cmdline():
                    # With the children that it has waited for: the topic model's processes.
                    workers[member.pid] = sum(member.cpu_times()[:4])
        time.sleep(POLL_SECONDS)
    return sum(workers.values()), peak


def _reaped_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _task_metrics(events: Path) -> list[dict[str, Any]]:
    (log,) = (path for path in events.iterdir() if not path.name.startswith("."))
    with log.open(encoding="utf-8") as lines:
        ends = (json.loads(line) for line in lines if '"SparkListenerTaskEnd"' in line)
        return [end["Task Metrics"] for end in ends]
