"""Plot what `benchmarks/books.py --record FILE` measured: `python benchmarks/plot_books.py FILE docs/books.png`."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter


def main(record: Path, picture: Path) -> None:
    runs = sorted(map(json.loads, record.read_text().splitlines()), key=lambda run: run["words"])
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    for axes, key, label in zip(
        figure.subplots(1, 2), ("seconds", "GiB"), ("Seconds", "Peak memory, GiB"), strict=True
    ):
        for model in sorted({run["model"] for run in runs}):
            axes.plot(
                *zip(*((r["words"], r[key]) for r in runs if r["model"] == model), strict=True), "o-", label=model
            )
        axes.set(xlabel="Words", ylabel=label, xlim=0, ylim=(0, 1.1 * max(run[key] for run in runs)))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.locator_params(axis="x", nbins=4)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].legend(frameon=False)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
