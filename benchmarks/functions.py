"""The import, every public function on a small and a large table, and checks of answers.

With the argument `checks`, only the last.
"""

import subprocess
import sys
import timeit
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import helpers as h

TESTS = Path(__file__).parents[1] / "tests"
SETUP = "import time, numpy as np, helpers\nfrom helpers import cost, gradient, hessian, sigmoid"
TIMED = """start = time.perf_counter()
helpers.check({exercise!r}, {exercise})
1000 * (time.perf_counter() - start)"""


def milliseconds(call: Callable[[], Any]) -> float:
    return 1000 * min(timeit.repeat(call, number=1, repeat=5))


def calls(rows: int) -> dict[str, Callable[[], Any]]:
    generator = np.random.default_rng(7)
    X = h.add_intercept(generator.gamma(2, 3, (rows, 2)))
    w, W = np.array([-1, 0.3, -0.2]), generator.normal(size=(3, 3))
    z, p = X @ w, h.sigmoid(X @ w)
    y, called = (generator.random(rows) < p).astype(int), p >= 0.5
    data, Y = h.Dataset(X, y, ["intercept", "a", "b"]), np.eye(3)[y]
    return {
        "sigmoid": partial(h.sigmoid, z),
        "add_intercept": partial(h.add_intercept, X[:, 1:]),
        "predict": partial(h.predict, w, X),
        "cost": partial(h.cost, w, X, y),
        "gradient": partial(h.gradient, w, X, y),
        "hessian": partial(h.hessian, w, X),
        "gradient_descent, 100 steps": partial(h.gradient_descent, X, y, 0.01, 100),
        "fit": partial(h.fit, X, y),
        "standardize": partial(h.standardize, X),
        "polynomial_features, degree 4": partial(h.polynomial_features, X, 4),
        "curved_features, degree 4": partial(h.curved_features, X, X, 4),
        "confusion_matrix": partial(h.confusion_matrix, called, y),
        "roc_curve": partial(h.roc_curve, p, y),
        "auc": partial(h.auc, p, y),
        "calibration": partial(h.calibration, p, y),
        "softmax": partial(h.softmax, X),
        "softmax_gradient": partial(h.softmax_gradient, W, X, Y),
        "folds": partial(h.folds, data),
        "split": partial(h.split, data),
        "plot_data, drawn": lambda: h.plot_data(data).figure.canvas.draw(),
    }


def timed_checks(answers: list[dict[str, Any]]) -> list[float]:
    """The milliseconds that each check takes, one after another in a new kernel."""
    cells = []
    for answer in answers:
        cells += ["%reset -f", SETUP, answer.get("earlier", ""), answer["source"]]
        cells.append(TIMED.format(**answer))
    notebook = new_notebook(cells=list(map(new_code_cell, cells)))
    NotebookClient(notebook).execute()
    outputs = [output for cell in notebook.cells[4::5] for output in cell.outputs]
    return [float(each.data["text/plain"]) for each in outputs if "execution_count" in each]


def time_checks() -> None:
    files = [TESTS / name for name in ("fresh_answers.toml", "beginner_answers.toml")]
    answers = [each for path in files for each in tomllib.loads(path.read_text("utf-8"))["answer"]]
    print("\n| Checks | Count | Median, ms | 95%, ms | Slowest, ms |")
    print("|---|--:|--:|--:|--:|")
    for kind in ("right", "wrong"):
        chosen = [each for each in answers if each["right"] == (kind == "right")]
        first = [timed_checks([each])[0] for each in chosen[:: len(chosen) // 10]]
        for when, times in (("A kernel's first", first), ("Later", timed_checks(chosen)[1:])):
            taken = [f"{each:.0f}" for each in np.percentile(times, [50, 95, 100])]
            print("", f"{when}, {kind}", len(times), *taken, "", sep=" | ")


def time_functions() -> None:
    for code in ("import helpers", "import numpy", "from helpers import load_tumors, fit"):
        timed = f"import time; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
        times = [float(subprocess.check_output([sys.executable, "-c", timed])) for _ in range(5)]
        print(f"{code}: {1000 * min(times):.1f} ms")

    small, large = calls(100), calls(1_000_000)
    print("\n| Function | 100 rows, ms | 1,000,000 rows, ms |\n|---|--:|--:|")
    for name in small:
        print(f"| {name} | {milliseconds(small[name]):.3f} | {milliseconds(large[name]):.0f} |")


if __name__ == "__main__":
    if sys.argv[1:] != ["checks"]:
        time_functions()
    time_checks()
