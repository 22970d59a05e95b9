"""Each lesson from a cold kernel, beside a notebook that draws one plot."""

import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

BARE = "import numpy, ipywidgets, matplotlib.pyplot as plt\nplt.plot([0, 1])\nplt.show()"


def seconds(notebook: Any) -> float:
    """The best of three runs, the kernel's start included."""
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            client = NotebookClient(notebook, shutdown_kernel="immediate", store_widget_state=False)
            client.execute(cwd=folder)
            times.append(time.perf_counter() - started)
    return min(times)


if __name__ == "__main__":
    bare = seconds(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BARE)]))
    print(f"| Notebook | Seconds | Ratio |\n|---|--:|--:|\n| one plot | {bare:.2f} | 1.0 |")
    for path in sorted(Path(__file__).parent.parent.glob("notebooks/*.ipynb")):
        taken = seconds(nbformat.read(path, as_version=4))
        print(f"| {path.stem} | {taken:.2f} | {taken / bare:.1f} |", flush=True)
