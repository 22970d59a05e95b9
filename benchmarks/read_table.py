"""Time read_table beside pandas' own readers, in CPU time, and trace its memory.

Run: python benchmarks/read_table.py [ROWS ...]
"""

import contextlib
import io
import sys
import tempfile
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from coursekit.tables.cells import possible_marks
from helpers import read_table

WINDOWS = {"encoding": "utf-8-sig", "lineterminator": "\r\n"}
EUROPEAN = {"sep": ";", "decimal": ","}
MOST_WORKBOOK_ROWS = 50_000
Read = Callable[[], object]


def files(rows: int, folder: Path) -> Iterator[tuple[str, Path, Read]]:
    """Each kind of file, with the pandas call that is told how to read it."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(rows, 20)).round(5)).add_prefix("x")
    few, labels = numbers.iloc[:, :4], rng.integers(0, 2, rows)
    mixed = few.assign(
        id=np.arange(rows),
        name=[f"Person {n}, Jr." for n in range(rows)],
        age=np.where(rng.random(rows) < 0.1, np.nan, rng.integers(18, 90, rows)),
        sex=rng.choice(["female", "male"], rows),
        region=rng.choice(["north", "east", "south", "west"], rows),
        label=np.where(labels, "yes", "no"),
    )
    with_gaps = pd.Series(labels, dtype="Int64").mask(rng.random(rows) < 0.1)
    kinds: dict[str, tuple[pd.DataFrame, dict[str, str]]] = {
        "2 numbers": (numbers.iloc[:, :2].assign(label=labels), {}),
        "20 numbers": (numbers.assign(label=labels), {}),
        "ids, names, text, gaps": (mixed, {}),
        "the same, as Excel saves it": (mixed, WINDOWS),
        "decimal commas": (few.assign(label=labels), EUROPEAN),
        "gaps in the last column": (few.assign(label=with_gaps), {}),
    }
    path = folder / "table.csv"
    for name, (table, form) in kinds.items():
        table.to_csv(path, index=False, **form)
        yield name, path, partial(pd.read_csv, path, **(form if form is EUROPEAN else {}))
    if rows <= MOST_WORKBOOK_ROWS:
        mixed.to_excel(path := folder / "table.xlsx", index=False)
        yield "workbook", path, partial(pd.read_excel, path, engine="calamine")


def milliseconds(*reads: Read) -> list[float]:
    """The best of five turns each, with nothing remembered from the turn before."""
    once = partial(
        timeit.timeit, setup=possible_marks.cache_clear, timer=time.process_time, number=1
    )
    return list(1000 * np.min([[once(read) for read in reads] for _ in range(5)], axis=0))


def peak_megabytes(read: Read) -> float:
    tracemalloc.start()
    read()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def main(sizes: list[int]) -> None:
    print("| Table | Rows | File, MB | pandas, ms | read_table, ms | Ratio | Traced peak, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for rows in sizes:
            for name, path, plain in files(rows, Path(folder)):
                ours = partial(read_table, path)
                with contextlib.redirect_stdout(io.StringIO()):
                    (base, cost), peak = milliseconds(plain, ours), peak_megabytes(ours)
                print(
                    f"| {name} | {rows:,} | {path.stat().st_size / 1e6:.1f} | {base:.0f} "
                    f"| {cost:.0f} | {cost / base:.2f} | {peak:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [2_000, 250_000, 1_000_000])
