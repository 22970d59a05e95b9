"""The catalogue: every solution passes, and every known mistake gets its own words."""

import numpy as np
import pytest

import helpers
from helpers.exercises.catalogue import exercises

EXERCISES = exercises()
MISTAKES = [(name, mistake) for name in EXERCISES for mistake in EXERCISES[name].mistakes]


@pytest.mark.parametrize("name", EXERCISES)
def test_solution_passes(name):
    exercise = EXERCISES[name]
    result = helpers.check(name, exercise.compile(exercise.solution))
    assert result.passed, result


@pytest.mark.parametrize(("name", "mistake"), MISTAKES)
def test_every_form_of_a_mistake_is_named_as_itself(name, mistake):
    exercise = EXERCISES[name]
    for source in exercise.with_mistakes((mistake,)):
        result = helpers.check(name, exercise.compile(source))
        assert not result.passed, source
        assert result.mistakes == (mistake,), source
        assert exercise.mistakes[mistake].says in str(result)


@pytest.mark.parametrize("name", EXERCISES)
def test_no_two_mistakes_share_their_words(name):
    words = [mistake.says for mistake in EXERCISES[name].mistakes.values()]
    assert len(set(words)) == len(words) >= 3


@pytest.mark.parametrize("name", EXERCISES)
def test_no_probe_is_square(name):
    for probe in EXERCISES[name].probes:
        assert "X" not in probe or len(set(np.shape(probe["X"]))) == 2
