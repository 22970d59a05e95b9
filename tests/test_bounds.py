"""Whatever an edit makes of a function, its trial takes little memory and comes to an end."""

import ast
import tracemalloc

import numpy as np
import pytest
from learner import ANSWERS, notebook

from coursekit.checker.bounds import watched
from coursekit.checker.catalogue import exercises
from coursekit.checker.learner_code import Endless
from coursekit.checker.outcome import run
from coursekit.checker.sandbox import Program

SEE = "from coursekit.checker.bounds import bounded\n_see = lambda code, value: bounded(value)"
# Each is harmless if let through, so that a failure here cannot take the machine down.
GREEDY = {
    "list in itself": "a = []\na.append(a)",
    "list in itself by another name": "a = []\nb = a\n[b.append(a) for _ in z]",
    "list in itself by index": "a = [0]\na[0] = a",
    "list in itself by +=": "a = [0]\na += (a,)",
    "doubling list": "a = [0]\nfor _ in range(20):\n    a += a",
    "nested lists": "a = 0\nfor _ in range(20):\n    a = [a, a]",
    "doubling text": "a = 'a'\nfor _ in range(20):\n    a = a + a",
    "squaring array": "for _ in range(2):\n    z = np.outer(z, np.outer(z, z))",
    "broadcasting": "a = np.ones(200)\nb = a[:, None] > a",
    "tower of powers": "m = len(z)\nprint(m ** m ** m ** 2)",
    "power as a size": "if z[0] > 9:\n    pass\nelif np.ones(len(z) ** 15).any():\n    pass",
    "product as a shape": "a = np.ones((300, 300, 300))",
    "counts as sizes": "a = np.repeat(z, np.array([200, 200, 200]) ** 3)",
    "long range": "a = sum(range(10000000))",
    "large variable of the notebook": "a = table @ table.T",
    "large data set of the notebook": "a = data.X @ data.X.T",
    "endless loop": "while True:\n    pass",
}


def trial(body):
    variables = notebook(
        "table = np.ones((2000, 2))",
        "data = helpers.Dataset(table, np.arange(2000) % 2, ['intercept', 'a'])",
        "def f(z):\n    return z",
    )
    text = "def f(z):\n    " + body.replace("\n", "\n    ")
    return run(Program(variables["f"], {variables["f"]: text}), {"z": np.ones(3)}, trial=True)


@pytest.mark.parametrize("kind", GREEDY)
def test_a_greedy_edit_is_stopped_while_it_is_small(kind):
    tracemalloc.start()
    try:
        outcome = trial(GREEDY[kind])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert isinstance(outcome.error, Endless)
    assert peak < 5e6


def test_a_long_iterator_is_cut_short():
    outcome = trial("from itertools import product\nreturn sum(map(any, product(z, repeat=12)))")
    assert outcome.value <= 3000 < 3**12


def test_the_bounds_change_no_right_answer():
    for answer in (each for each in ANSWERS if each["right"]):
        lines = ast.unparse(ast.parse(answer["source"])).split("\n")
        source = "\n".join(map(watched, lines))
        variables = notebook(SEE, source)
        exercise = exercises()[answer["exercise"]]
        assert exercise.accepts(exercise.run(variables[exercise.name], 0), 0), source
