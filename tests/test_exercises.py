"""The catalogue: every solution passes, and every known mistake gets its own words."""

import numpy as np
import pytest
from learner import (  # noqa: F401
    ANSWERS,
    BEGINNER_ANSWERS,
    FRESH_ANSWERS,
    checked,
    counted_search,
    lines_shown,
)

import helpers
from coursekit.checker import diagnosis
from coursekit.checker.catalogue import exercises

EXERCISES = exercises()
MISTAKES = [(name, mistake) for name in EXERCISES for mistake in EXERCISES[name].mistakes]


@pytest.mark.parametrize("name", EXERCISES)
def test_solution_passes(name):
    exercise = EXERCISES[name]
    result = helpers.check(name, exercise.compile(exercise.solution))
    assert result.passed, result


@pytest.mark.parametrize(("name", "mistake"), MISTAKES)
@pytest.mark.parametrize("seconds", [0, pytest.param(0.1, marks=pytest.mark.slow)])
def test_every_form_of_a_mistake_is_named_as_itself(name, mistake, seconds, monkeypatch):
    monkeypatch.setattr(diagnosis, "SEARCH_SECONDS", seconds)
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


@pytest.mark.parametrize("name", EXERCISES)
def test_an_answer_like_no_other_is_tried_against_everything_and_fails(name, monkeypatch):
    monkeypatch.setattr(diagnosis, "SEARCH_SECONDS", 0)
    solution = EXERCISES[name].compile(EXERCISES[name].solution)
    result = helpers.check(name, lambda *given: np.cos(solution(*given)) + 2)
    assert not result.passed


@pytest.mark.parametrize(
    "answer",
    [each for each in ANSWERS + FRESH_ANSWERS + BEGINNER_ANSWERS if each["right"]],
    ids=lambda a: a["exercise"],
)
def test_right_answers_in_other_styles_pass(answer):
    result = checked(answer["exercise"], answer["source"])
    assert result.passed, result


@pytest.mark.parametrize(
    "answer",
    [
        pytest.param(each, id=each["exercise"], marks=[pytest.mark.slow] if k % 20 else [])
        for k, each in enumerate(each for each in ANSWERS if not each["right"])
    ],
)
def test_wrong_answers_get_their_diagnosis(answer):
    result = checked(answer["exercise"], answer["source"])
    assert not result.passed
    assert list(result.mistakes) == answer["mistakes"], answer["slip"]
    assert "lines" not in answer or sorted(lines_shown(result)) == answer["lines"], answer["slip"]


@pytest.mark.slow
@pytest.mark.parametrize(("answers", "share"), [(FRESH_ANSWERS, 0.9), (BEGINNER_ANSWERS, 0.77)])
def test_fresh_answers_get_a_true_name_and_their_line(answers, share):
    shown_their_line = []
    for answer in (each for each in answers if not each["right"]):
        result = checked(answer["exercise"], answer.get("earlier", ""), answer["source"])
        assert not result.passed
        assert list(result.mistakes) == answer["mistakes"], answer["slip"]
        lines = lines_shown(result)
        assert lines <= {*answer["slip_lines"], *answer.get("other_lines", [])}, answer["slip"]
        if answer["slips"] == 1:
            shown_their_line.append(bool(lines & set(answer["slip_lines"])))
    assert np.mean(shown_their_line) >= share
