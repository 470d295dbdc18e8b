"""Runs the job beside the baseline on a generated export, and prints what each cost."""

from __future__ import annotations

import argparse
import csv
import json
import os
import shutil
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import pyspark

import make_sample
from generate import DAYS, HEADER, START, generate
from measure import Cost, measure
from support_chats import write_support_chats

BENCH = Path(__file__).resolve().parent
ASSETS = BENCH.parent / "assets"
ICEBERG_JAR = Path(os.environ["CHATLAKE_JARS"]) / "iceberg-spark-runtime-3.5_2.12.jar"
ROW = "{:24}{:>8}{:>8}{:>16}{:>9}{:>17}"
EDITED_CHATS = 50
TOPIC_CHATS, DEFAULT_CHATS, CHATS_OF_A_DAY = 100_000, 20_000, 500
RUNTIME = f"--topic-runtime={os.environ['CHATLAKE_TOPIC_RUNTIME']}"
# Every table then has a snapshot to expire, as on any day after a lake's first week.
EXPIRING = ("--snapshot-days=0", "--snapshots-kept=1")

Results = Iterator[tuple[str, Cost]]


@dataclass(frozen=True)
class Bench:
    data: Path
    out: Path
    assets: Path

    def spark_arguments(self) -> list[str]:
        warehouse = f"spark.sql.catalog.local.warehouse={self.out}/warehouse"
        return ["--driver-class-path", str(ICEBERG_JAR), "--conf", warehouse]

    def baseline(self, raw: Path) -> Cost:
        return measure([*self.spark_arguments(), str(BENCH / "baseline.py"), str(raw)])

    def job(self, raw: Path, *more_flags: str, arguments: Sequence[str] = ()) -> Cost:
        script = str(self.assets / "spark-with-iceberg.py")
        flags = [f"--raw={raw}", "--database=chatlake", f"--summary={self.out}/summary.json"]
        flags += [f"--stopwords={self.assets}/stopwords.txt", *more_flags]
        with patch.dict(os.environ, PYTHONPATH=str(self.assets)):
            return measure([*self.spark_arguments(), *arguments, script, *flags])

    def verify(self, edits: int = 0) -> None:
        check = [str(BENCH / "verify.py"), str(self.data / "checksums.json"), str(edits)]
        subprocess.run(["spark-submit", *self.spark_arguments(), *check], check=True)

    @contextmanager
    def undone(self) -> Iterator[None]:
        """Puts the warehouse back as it was."""
        warehouse, saved = self.out / "warehouse", self.out / "saved"
        shutil.copytree(warehouse, saved)
        yield
        shutil.rmtree(warehouse)
        saved.rename(warehouse)

    @contextmanager
    def separate_executors(self) -> Iterator[list[str]]:
        """Yields spark-submit's arguments for two executors of one core, each in its own JVM."""
        # A worker keeps its files under Spark's home.
        home = self.out / "spark"
        home.mkdir()
        for part in ("bin", "jars", "python"):
            (home / part).symlink_to(Path(pyspark.__path__[0], part))
        environment = {
            "SPARK_HOME": str(home),
            "SPARK_SCALA_VERSION": "2.12",
            "SPARK_LOCAL_HOSTNAME": "localhost",
        }
        with patch.dict(os.environ, environment):
            yield ["--master=local-cluster[2,1,1024]", f"--jars={ICEBERG_JAR}"]

    def add_days(self, raw: Path, days: Iterable[int]) -> Path:
        """Links those days' files into the folder, and returns the last."""
        if not raw.exists():
            shutil.copytree(self.data / "days", raw, ignore=shutil.ignore_patterns("day-*"))
        for name in (f"chat_conversations/day-{day:02}.csv" for day in days):
            (raw / name).symlink_to(self.data / "days" / name)
        return raw / name

    def stored_files(self) -> set[Path]:
        return set((self.out / "warehouse").rglob("*"))


def write_edits(path: Path, day: Path) -> None:
    """Exports some of a day's chats again, as newer rows with the same words."""
    with day.open(encoding="utf-8", newline="") as source:
        header, *chats = islice(csv.reader(source), 1 + EDITED_CHATS)
    for chat in chats:
        chat[header.index("updated_at")] = "2025-12-31 00:00:00"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *chats])


def baseline(bench: Bench) -> Results:
    yield "Baseline, one file", bench.baseline(bench.data / "single")


def full(bench: Bench) -> Results:
    yield "Job, one file", bench.job(bench.data / "single")
    bench.verify()


def baseline_rerun(bench: Bench) -> Results:
    yield f"Baseline, {DAYS} files", bench.baseline(bench.data / "days")


def new_day(bench: Bench) -> Results:
    raw = bench.out / "raw"
    day_before = bench.add_days(raw, range(DAYS - 1))
    yield f"Job, {DAYS - 1} files", bench.job(raw)
    last = bench.add_days(raw, [DAYS - 1])
    with bench.undone():
        yield "Job, one more day", bench.job(raw)
        bench.verify()
    write_edits(last.with_name("edits.csv"), day_before)
    yield "Job, a day with edits", bench.job(raw)
    before = bench.stored_files()
    yield "Job, nothing changed", bench.job(raw)
    if bench.stored_files() != before:
        raise SystemExit("A run with nothing to do wrote to the warehouse.")
    yield "Job, only expiry", bench.job(raw, *EXPIRING)
    bench.verify(EDITED_CHATS)


def long_lake(bench: Bench) -> Results:
    """The added days have as many chats as the others, but short ones, to load them sooner."""
    raw = bench.out / "raw"
    latest = bench.add_days(raw, range(DAYS - 2))
    chats = latest.read_bytes().count(b"\nchat_")
    said = [{"role": role, "content": f"{role} words"} for role in ("user", "assistant")]
    for day in range(-9 * DAYS, 0):
        time = make_sample.stamp(START + timedelta(days=day))
        with latest.with_name(f"early{day}.csv").open("w", encoding="utf-8", newline="") as file:
            file.write(HEADER)
            cells = [time, "", "org_00", "user_01", "", json.dumps(said), time]
            csv.writer(file).writerows([uuid.uuid4(), *cells] for _ in range(chats))
    yield f"Job, {10 * DAYS - 2} files", bench.job(raw)
    for day in (DAYS - 2, DAYS - 1):
        bench.add_days(raw, [day])
        yield "Job, a day with expiry", bench.job(raw, *EXPIRING)


def default_stack(bench: Bench) -> Results:
    """With topics and the lineage listener."""
    raw, days = bench.out / "raw", make_sample.DAYS
    listener = [
        f"--driver-class-path={ICEBERG_JAR}:{ICEBERG_JAR.with_name('openlineage-spark_2.12.jar')}",
        "--conf=spark.extraListeners=io.openlineage.spark.agent.OpenLineageSparkListener",
        "--conf=spark.openlineage.transport.type=console",
    ]
    make_sample.write_sample(raw)
    write_support_chats(raw / "chat_conversations.csv", range(DEFAULT_CHATS), range(days - 1))
    yield f"Default, {DEFAULT_CHATS:,} chats", bench.job(raw, RUNTIME, arguments=listener)
    (raw / "chat_conversations").mkdir()
    numbers = range(DEFAULT_CHATS, DEFAULT_CHATS + CHATS_OF_A_DAY)
    write_support_chats(raw / "chat_conversations/new.csv", numbers, range(days - 1, days))
    yield "Default, one more day", bench.job(raw, RUNTIME, arguments=listener)


def topics(bench: Bench) -> Results:
    """The second run finds the chats loaded, so all but its start is the cost of topics."""
    raw = bench.out / "raw"
    make_sample.write_sample(raw)
    write_support_chats(raw / "chat_conversations.csv", range(TOPIC_CHATS), range(make_sample.DAYS))
    yield f"Job, {TOPIC_CHATS:,} chats", bench.job(raw, "--no-topics")
    with bench.separate_executors() as arguments:
        yield "Topics, two executors", bench.job(raw, RUNTIME, arguments=arguments)
    gaps = json.loads((bench.out / "summary.json").read_text(encoding="utf-8"))["gaps"]
    if not any("customs" in gap["label"].lower() for gap in gaps):
        raise SystemExit(f"The gravest planted gap is not among {gaps}.")


CASES: dict[str, Callable[[Bench], Results]] = {
    case.__name__.replace("_", "-"): case
    for case in (baseline, full, baseline_rerun, new_day, long_lake, topics, default_stack)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exports", type=Path, required=True, help="where exports are kept")
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--organizations", type=int, default=50)
    parser.add_argument("--case", action="append", choices=CASES, help="all unless given")
    parser.add_argument("--assets", type=Path, default=ASSETS, help="another release's job")
    options = parser.parse_args()
    data = options.exports.resolve() / f"{options.megabytes}mb-{options.organizations}"
    if not (data / "checksums.json").exists():
        print(f"Generating {options.megabytes} MB in {data}", flush=True)
        generate(data, options.megabytes, options.organizations)

    print(ROW.format("", "Wall s", "CPU s", "Executor CPU s", "Peak MB", "Longest tasks s"))
    for name in options.case or CASES:
        with tempfile.TemporaryDirectory() as out:
            for label, cost in CASES[name](Bench(data, Path(out), options.assets.resolve())):
                figures = map(round, (cost.wall, cost.cpu, cost.executor_cpu, cost.peak_megabytes))
                tasks = ", ".join(f"{seconds:.0f}" for seconds in cost.longest_tasks)
                print(ROW.format(label, *figures, tasks), flush=True)


if __name__ == "__main__":
    main()
