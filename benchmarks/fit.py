"""Time helpers.fit beside scikit-learn, statsmodels and glum, and print a Markdown table.

python benchmarks/fit.py               every size
python benchmarks/fit.py 100000x20     one size: rows x features
"""

import argparse
import os
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from importlib.metadata import version

import numpy as np
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression
from statsmodels.discrete.discrete_model import Logit
from threadpoolctl import threadpool_info, threadpool_limits

import helpers
from helpers.validation import Array

SIZES = ["700x2", "10000x20", "100000x20", "1000000x20", "20000x200"]
CORRELATIONS = {"independent": 0.0, "correlated": 0.9}
SAME_COST = 1e-8
TOLERANCES = [10 ** (-half / 2) for half in range(25)]
# Thread pools can get in each other's way, so every solver is also tried on one thread.
THREADS_BY_ROUND = [None, 1, None, 1]

Run = Callable[[], Array]


def simulate(rows: int, features: int, correlation: float) -> tuple[Array, Array]:
    """Standard normal columns, each correlated with the one before. Scores have spread 1.5."""
    rng = np.random.default_rng(0)
    columns = rng.normal(size=(features, rows))
    for j in range(1, features):
        columns[j] = correlation * columns[j - 1] + np.sqrt(1 - correlation**2) * columns[j]
    scores = rng.normal(size=features) @ columns
    y = rng.random(rows) < helpers.sigmoid(1.5 * scores / scores.std() - 0.5)
    return np.ascontiguousarray(helpers.add_intercept(columns.T)), y.astype(float)


def libraries(X: Array, y: Array) -> dict[str, Callable[[float], Array]]:
    """Each library as a function from a tolerance to weights, its input prepared beforehand."""
    features = np.ascontiguousarray(X[:, 1:])

    def scikit_learn(solver: str, tolerance: float) -> Array:
        model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=5000)
        model.fit(features, y)
        return np.r_[model.intercept_, model.coef_[0]]

    def statsmodels(tolerance: float) -> Array:
        return Logit(y, X, check_rank=False).fit(disp=False, tol=tolerance).params

    def glum(tolerance: float) -> Array:
        model = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=tolerance)
        model.fit(features, y)
        return np.r_[model.intercept_, model.coef_]

    return {
        "lbfgs": partial(scikit_learn, "lbfgs"),
        "newton-cholesky": partial(scikit_learn, "newton-cholesky"),
        "statsmodels": statsmodels,
        "glum": glum,
    }


def loosest(solve: Callable[[float], Array], good: Callable[[Array], bool]) -> Run | None:
    """`solve` at the loosest tolerance whose answer is good, found by bisection."""
    low, high = 0, len(TOLERANCES)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if good(solve(TOLERANCES[middle])) else (middle + 1, high)
    return partial(solve, TOLERANCES[low]) if low < len(TOLERANCES) else None


def best_seconds(runs: dict[str, Run]) -> dict[str, float]:
    """The solvers take turns, so a busy spell on the machine slows them all."""
    best = dict.fromkeys(runs, np.inf)
    for threads in THREADS_BY_ROUND:
        for name, run in runs.items():
            with threadpool_limits(threads):
                time.sleep(0.1)  # The previous solver's threads spin for a while after it returns.
                deadline = time.perf_counter() + 0.15
                while (start := time.perf_counter()) < deadline:
                    run()
                    best[name] = min(best[name], time.perf_counter() - start)
    return best


def peak_bytes(run: Run) -> int:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compare(X: Array, y: Array) -> dict[str, str]:
    """One row of the table."""
    solvers = libraries(X, y)
    lowest = helpers.cost(solvers["newton-cholesky"](1e-12), X, y)

    def good(weights: Array) -> bool:
        return helpers.cost(weights, X, y) <= lowest + SAME_COST

    runs: dict[str, Run] = {"fit": lambda: helpers.fit(X, y).weights}
    if not good(runs["fit"]()):
        raise SystemExit("fit did not reach the lowest cost.")
    runs |= {name: run for name, solve in solvers.items() if (run := loosest(solve, good))}
    raw = helpers.add_intercept(1000 * X[:, 1:] + 5000)
    runs["fit, raw units"] = lambda: helpers.fit(raw, y).weights
    seconds = best_seconds(runs)
    cells = dict.fromkeys(["fit", *solvers], "misses the cost")
    for name, run in runs.items():
        milliseconds = float(f"{1000 * seconds[name]:.3g}")
        cells[name] = f"{milliseconds:,g} ms ({peak_bytes(run) / X.nbytes:.2f})"
    fastest = min(seconds.get(name, np.inf) for name in solvers)
    return cells | {"Speed-up": f"{fastest / seconds['fit']:.2f}x"}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time helpers.fit beside other libraries.")
    parser.add_argument("sizes", nargs="*", default=SIZES, help="rows x features, such as 700x2")
    sizes = [tuple(map(int, size.split("x"))) for size in parser.parse_args().sizes]
    warnings.simplefilter("ignore")  # Libraries warn about the loose tolerances on trial.

    header = ["Rows x features", "Columns", "fit", "lbfgs", "newton-cholesky"]
    header += ["statsmodels", "glum", "fit, raw units", "Speed-up"]
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for rows, features in sizes:
        for kind, correlation in CORRELATIONS.items():
            cells = compare(*simulate(rows, features, correlation))
            print(f"| {rows:,} x {features} | {kind} | {' | '.join(cells.values())} |", flush=True)

    packages = [f"{name} {version(name)}" for name in ("numpy", "scikit-learn", *header[5:7])]
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print(
        "\nBest time, then in brackets the peak extra memory as a multiple of X (by tracemalloc,"
        "\nwhich misses what compiled code allocates for itself). Speed-up is the fastest"
        "\nlibrary's time over fit's: under 1x is a loss. lbfgs and newton-cholesky are"
        "\nscikit-learn's. Each library runs at the loosest tolerance that comes within"
        f"\n{SAME_COST:g} of the lowest cost. fit runs as it always does, and its time includes"
        "\nstandard errors and the check for separation. 'Raw units' is the same data far"
        "\nfrom standardized, which makes fit take a scaled copy. Each time is the better of one"
        "\nthread and all threads."
        f"\n\n{', '.join(packages)}; {os.cpu_count()} cores; BLAS kernel {', '.join(kernels)}."
    )


if __name__ == "__main__":
    main()
