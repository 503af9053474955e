"""A fresh `ordersaga up` for one measurement, and what Linux says about its processes."""

import glob
import json
import os
import subprocess
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BINARY = Path(__file__).resolve().parent.parent / "target/release/ordersaga"
SERVICES = ("order", "inventory")
TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")

Figures = dict[str, Any]


def read_if_running(file: Path) -> str:
    """Empty if the process or thread has just ended, as PostgreSQL's often do."""
    try:
        return file.read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def descendants(pid: int) -> Iterator[Path]:
    for listing in glob.glob(f"/proc/{pid}/task/*/children"):
        for child in read_if_running(Path(listing)).split():
            yield Path("/proc", child)
            yield from descendants(int(child))


def part_of(process: Path) -> str:
    name = read_if_running(process / "comm").strip()
    arguments = read_if_running(process / "cmdline").split("\0")
    return arguments[1] if name == "ordersaga" and len(arguments) > 1 else name


@dataclass
class Stack:
    pid: int
    folder: Path

    def bench(self, flags: str) -> list[Figures]:
        command = [str(BINARY), "bench", "--json", "--data-dir", str(self.folder), *flags.split()]
        runs: list[Figures] = json.loads(subprocess.check_output(command))["runs"]
        return runs

    def token(self, customer: str, *scopes: str) -> str:
        command = [str(BINARY), "token", "--customer", customer, "--data-dir", str(self.folder)]
        return subprocess.check_output([*command, *(f"--scope={scope}" for scope in scopes)], text=True).strip()

    def database_url(self, service: str) -> str:
        return f"postgres://ordersaga@127.0.0.1:15432/ordersaga_{service}"

    def with_password(self) -> dict[str, str]:
        return {**os.environ, "PGPASSWORD": (self.folder / "postgres-password").read_text().strip()}

    def sql(self, service: str, statement: str) -> str:
        command = ["psql", "-XAtq", self.database_url(service), "-c", statement]
        return subprocess.check_output(command, env=self.with_password(), text=True).strip()

    def empty(self) -> None:
        """Gives empty databases under servers that stay warm."""
        tables = """SELECT string_agg(tablename, ', ') FROM pg_tables
                    WHERE schemaname = 'public' AND tablename !~ '^(_migrations|relay_lease|outbox)|offset|pulse'"""
        for service in SERVICES:
            self.sql(service, f"TRUNCATE {self.sql(service, tables)}")

    def rows_read(self) -> Counter[str]:
        """By table, through scans and indexes alike. An idle session may report its share up to 10 s late."""
        time.sleep(11)
        statement = """SELECT json_object_agg(relname, seq_tup_read + (
                           SELECT coalesce(sum(idx_tup_read), 0) FROM pg_stat_user_indexes WHERE relid = tables.relid))
                       FROM pg_stat_user_tables AS tables"""
        tables = ((service, json.loads(self.sql(service, statement))) for service in SERVICES)
        return Counter({f"{service}.{table}": rows for service, read in tables for table, rows in read.items()})

    def audit(self) -> Figures:
        """Raises unless the books agree."""
        urls = [f"--{service}-database-url={self.database_url(service)}" for service in SERVICES]
        report: Figures = json.loads(
            subprocess.check_output([str(BINARY), "audit", "--json", "--sole-sender", *urls], env=self.with_password())
        )
        return report

    def order_metric(self, name: str) -> float:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open("http://127.0.0.1:8080/metrics") as page:
            return sum(float(line.split()[-1]) for line in page.read().decode().splitlines() if line.startswith(name))

    def cpu_ticks(self) -> Counter[str]:
        ticks: Counter[str] = Counter()
        for process in descendants(self.pid):
            fields = read_if_running(process / "stat").rsplit(")")[-1].split()
            # utime, stime, and the same for children that have ended.
            ticks[part_of(process)] += sum(map(int, fields[11:15]))
        return ticks

    @contextmanager
    def cores_used(self) -> Iterator[dict[str, float]]:
        """The dictionary is filled when the block ends."""
        shares: dict[str, float] = {}
        before, started = self.cpu_ticks(), time.monotonic()
        yield shares
        ticks = (time.monotonic() - started) * TICKS_PER_SECOND
        shares.update({part: round(used / ticks, 4) for part, used in (self.cpu_ticks() - before).items()})

    def mebibytes(self, service: str, field: str = "VmHWM") -> int:
        """VmHWM is the peak of resident memory, and VmRSS the present."""
        process = next(process for process in descendants(self.pid) if part_of(process) == service)
        line = next(line for line in (process / "status").read_text().splitlines() if line.startswith(field))
        return int(line.split()[1]) // 1024


@contextmanager
def running(binary: Path = BINARY, **settings: str) -> Iterator[Stack]:
    # Not in /tmp, which may be memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as parent:
        Path(parent).chmod(0o755)
        folder = Path(parent, "data")
        command = [str(binary), "up", "--data-dir", str(folder)]
        environment = {**os.environ, "HOLD_TIME": "2h", **settings}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as up:
            try:
                if not any("ordersaga is up" in line for line in up.stdout or ()):
                    raise SystemExit("the stack did not start")
                yield Stack(up.pid, folder)
            finally:
                up.terminate()
