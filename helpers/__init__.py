"""Everything the lessons call. docs/reference.md describes each name."""

import importlib
from typing import Any

# A module loads when one of its names is first used, so `import helpers` costs nothing.
_MODULES = {
    "model": "sigmoid add_intercept predict cost gradient hessian",
    "descent": "gradient_descent",
    "features": "standardize polynomial_features curved_features",
    "splitting": "split folds",
    "metrics": "confusion_matrix roc_curve auc calibration",
    "multiclass": "softmax softmax_gradient",
    "fitting.refusals": "SeparationError",
    "pictures.plots": "new_axes show plot_data plot_boundary",
    "pictures.explore_model": "explore_line explore_probability explore_costs explore_slope",
    "pictures.explore_training": "explore_descent explore_scaling explore_race explore_softmax",
    "pictures.explore_judging": "explore_threshold explore_prevalence explore_degree "
    "explore_penalty explore_sample_size",
    "exercises.checker": "check",
    "exercises.catalogue": "add_exercises",
    "datasets": "Dataset DATA_FOLDER load_tumors load_diagnostic load_thyroid load_iris "
    "two_squares",
    "fitting.solver": "fit",
    "tables.reading": "read_table",
}
_HOME = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return getattr(importlib.import_module(f"helpers.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return __all__
