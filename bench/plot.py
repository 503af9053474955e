"""Draws latency against load."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from stack import Figures


def draw(runs: list[Figures], path: Path) -> None:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    settled = [run["perSecond"] for run in runs]
    for percentile in ("p99", "p50"):
        axes.plot(settled, [run[f"{percentile}Ms"] for run in runs], marker="o", label=percentile)
    axes.set(xlabel="Orders settled per second, on one option", ylabel="Milliseconds until APPROVED", yscale="log")
    axes.set_xlim(left=0)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.grid(which="both", alpha=0.25)
    axes.legend()
    figure.savefig(path, metadata={"Date": None})
