"""Makes the figures in the docs, each on a fresh stack. It needs Linux, psql and a release build."""

import argparse
import json
import time

from stack import Figures, running

BACKLOG_ROWS = 1_000_000


def overload() -> Figures:
    """The service is slowed by MAX_BATCH=1, so that the same cores can offer ten times what it serves."""
    with running(MAX_BATCH="1") as stack:
        capacity = stack.bench("--connections 64 --warm-up 15s --duration 10s")[0]["perSecond"]
        run = stack.bench(f"--connections 8000 --rate {round(capacity * 10)} --warm-up 2s --duration 30s")[0]
        return {"capacity": capacity, "run": run, "peakMiB": stack.mebibytes("order"), "audit": stack.audit()}


def backlog() -> Figures:
    with running() as stack:
        stack.sql(
            "order",
            f"""INSERT INTO outbox (topic, key, event_id, event_type, payload, traceparent)
                SELECT 'order.event', n, gen_random_uuid(), 'FILLER', convert_to(repeat(md5(n::text), 14), 'utf8'), ''
                FROM generate_series(1, {BACKLOG_ROWS}) AS n""",
        )
        fifths: list[Figures] = []
        for fifth in range(1, 6):
            started = time.monotonic()
            while stack.order_metric("ordersaga_relay_published_total") < BACKLOG_ROWS * fifth / 5:
                time.sleep(0.05)
            rate = BACKLOG_ROWS / 5 / (time.monotonic() - started)
            fifths.append({"perSecond": round(rate), "MiB": stack.mebibytes("order", "VmRSS")})
        return {"fifths": fifths, "rowsLeft": int(stack.sql("order", "SELECT count(*) FROM outbox"))}


def polls() -> Figures:
    with running() as stack:
        return {run["workload"]: run for run in stack.bench("polls")}


MEASUREMENTS = {measure.__name__: measure for measure in (overload, backlog, polls)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=MEASUREMENTS)
    for name in parser.parse_args().names:
        print(json.dumps({name: MEASUREMENTS[name]()}), flush=True)
