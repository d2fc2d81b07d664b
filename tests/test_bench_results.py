"""Publishing one part of the benchmark leaves the others as they were."""

from pathlib import Path

from tests.bench.results import BEGIN, END, HEAD, plotted, with_results
from tests.bench.row import Row

ORDER = ("races", "latency")
WRONG = Row("Wrong winners", "1", "peer: 2", "reported", None, {"slappad": 1, "peer": 2}, "races")


def wait(ms):
    return Row("Wait", f"{ms} ms", "", "under 7 ms", ms < 7, {"slappad": ms}, "ms")


def test_only_the_rows_and_bars_of_the_parts_that_ran_are_replaced():
    page = with_results(f"before\n{BEGIN}{END}after\n", {"latency": [wait(9), wait(8)]}, ORDER, "a PC")
    page = with_results(page, {"races": [WRONG]}, ORDER, "a PC")
    assert "Measured on a PC.\n" in page
    page = with_results(page, {"latency": [wait(5)]}, ORDER, "a Pi")
    assert [line.partition(" <!-- {")[0] for line in page.splitlines()] == [
        "before",
        BEGIN.strip(),
        "Measured on a PC (`races`); a Pi (`latency`).",
        "",
        *HEAD,
        "| Wrong winners | 1 | peer: 2 | reported | ",
        "| Wait | 5 ms |  | under 7 ms | yes",
        END.strip(),
        "after",
    ]
    assert [(row.what, row.plot) for row in plotted(page)] == [("Wrong winners", WRONG.plot), ("Wait", {"slappad": 5})]


def test_every_published_row_names_its_part_so_that_none_is_dropped():
    page = (Path(__file__).parents[1] / "docs" / "developers" / "benchmarks.md").read_text()
    rows = page.partition(HEAD[1] + "\n")[2].partition(END)[0].splitlines()
    assert rows
    assert all('<!-- {"part":' in row for row in rows)
