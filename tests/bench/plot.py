"""The benchmark's rows as bars, slappad beside its peers."""

from textwrap import fill

from matplotlib.figure import Figure

OURS, THEIRS = "#1f77b4", "#9a9a9a"
ACROSS = 2


def plot(rows, path):
    rows = [row for row in rows if row.plot]
    if not rows:
        return
    down = -(-len(rows) // ACROSS)
    figure = Figure(figsize=(11, 2.1 * down), layout="constrained", facecolor="white")
    for index, row in enumerate(rows, 1):
        axes = figure.add_subplot(down, ACROSS, index)
        colours = [OURS if label.startswith("slappad") else THEIRS for label in row.plot]
        bars = axes.barh(list(row.plot), list(row.plot.values()), color=colours)
        axes.bar_label(
            bars,
            [
                f"{round(value, 3 if value < 1 else 1 if value < 20 else None):,g} {row.unit}"
                for value in row.plot.values()
            ],
            padding=3,
        )
        axes.set_title(fill(row.what, 44), fontsize=10, loc="left")
        axes.set_xticks([])
        axes.set_xlim(0, 1.35 * max(row.plot.values()) or 1)
        axes.invert_yaxis()
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.suptitle("Shorter is better", fontsize=11)
    figure.savefig(path, dpi=90, bbox_inches="tight")
