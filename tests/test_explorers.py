"""Setting a control from Python runs its callback here, so an error in one fails the test."""

import asyncio
import html
import itertools
import math
import re
from ast import literal_eval
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
import statsmodels.api as sm
from drawn import is_shaded, moving
from rivals import scikit_learn
from scipy.optimize import brentq
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import helpers
from coursekit.checker import learner_code
from coursekit.pictures.explorer import Explorer, panels
from coursekit.pictures.explorers import lesson_05
from coursekit.pictures.explorers.marks import moving_intervals
from coursekit.pictures.explorers.runs import steps_to_draw
from coursekit.pictures.overlay import overlay
from coursekit.pictures.sliders import slider
from tools.cells import explorer_cells, make_explorer

# Older matplotlib trips deprecations in newer pyparsing, which learners never see.
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore::DeprecationWarning")

CELLS = explorer_cells()
DATA = helpers.load_tumors()
W = np.array([-7.151703, 0.617388, 1.175074])
THYROID = helpers.split(helpers.load_thyroid())[:2]
POINTS = np.random.default_rng(0).uniform(1, 10, (300, 2))
# Where the tests know the answers for other rows than the lesson's.
ARGUMENTS = {
    "explore_threshold": [helpers.sigmoid(DATA.X @ W), DATA.y],
    "explore_prevalence": [DATA.X @ W, DATA.y, DATA.y.mean()],
    "explore_penalty": THYROID,
}


@cache
def _made_once(name):
    if name in ARGUMENTS:
        explorer = getattr(helpers, name)(*ARGUMENTS[name])
    else:
        explorer = make_explorer(*CELLS[name])
    return explorer, [control.value for control in explorer.controls.values()]


def make(name):
    """The explorer as its lesson calls it, with the sliders back at their start."""
    explorer, home = _made_once(name)
    move(explorer, *home)
    return explorer


def move(explorer, *values):
    for control, value in zip(explorer.controls.values(), values, strict=False):
        control.value = value
    return explorer.words


def extremes(control):
    return [control.min, *[0] * (0 in control.notches[1:-1]), control.max]


def test_every_explorer_is_in_a_lesson():
    assert set(CELLS) == {name for name in dir(helpers) if name.startswith("explore_")}


@pytest.mark.parametrize("name", CELLS)
def test_every_corner_draws_and_leaves_no_trace(name):
    explorer = make(name)
    controls = explorer.controls.values()
    first, home = explorer.frame.value, [each.value for each in controls]
    for corner in itertools.product(*map(extremes, controls)):
        svg, words = explorer.frame_at(*corner)
        assert "<path" in svg and not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", svg + words)
    assert explorer.frame.value == first
    before = explorer.pixels()
    for control in controls:
        control.value = next(end for end in reversed(extremes(control)) if end != control.value)
        assert (explorer.pixels() != before).any(), control.description
        move(explorer, *home)
        assert explorer.frame.value == first


@pytest.mark.parametrize("name", CELLS)
def test_a_recording_is_small_and_holds_the_start(name):
    explorer = make(name)
    assert math.prod(map(len, explorer.recorded.values())) <= 1800
    for label, control in explorer.controls.items():
        assert control.value in explorer.recorded[label]
        assert set(explorer.recorded[label]) <= set(control.notches), "not a live slider's notch"


def test_two_explorers_do_not_share_a_picture():
    one, other = make("explore_line"), helpers.explore_line(DATA)
    before = other.pixels()
    move(one, 2, 2, -9)
    assert (other.pixels() == before).all()


def test_an_explorer_starts_where_it_is_asked_to():
    explorer = helpers.explore_line(DATA, at={"a": 0.5, "b": 1, "c": -5.5})
    assert explorer.words.startswith("37 errors")
    with pytest.raises(ValueError, match="no slider called 'd'.*'a', 'b', 'c'"):
        helpers.explore_line(DATA, at={"d": 1})


def test_the_number_beside_a_slider_is_the_one_that_runs():
    explorer = make("explore_descent")
    rate = explorer.controls["learning rate"]
    for notch, text in enumerate(rate.get_state()["_options_labels"]):
        assert float(text) == rate.notches[notch]
    rate.set_state({"index": 66})  # What the browser sends.
    assert rate.value == 2 and "at rate 2:" in explorer.words


@pytest.mark.parametrize(
    ("label", "given", "held", "text"),
    [
        ("learning rate", 0.12345, 0.12345, "0.12345"),
        ("learning rate", np.float64(50), 10, "10"),
        ("iterations", 1234, 1234, "1,234"),
        ("iterations", 1e3, 1000, "1,000"),
        ("iterations", -5, 0, "0"),
    ],
)
def test_python_can_set_any_number_within_the_ends(label, given, held, text):
    control = make("explore_descent").controls[label]
    control.value = given
    state = control.get_state()
    assert (control.value, state["_options_labels"][state["index"]]) == (held, text)


@pytest.mark.parametrize("bad", ["10,000", None, np.nan])
def test_a_slider_refuses_what_is_not_a_number_and_keeps_its_value(bad):
    control = make("explore_descent").controls["iterations"]
    with pytest.raises(ValueError, match="iterations must be a number"):
        control.value = bad
    assert control.value == 1000


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("explore_line", (0.5, 1, -5.5), "37 errors. Missed cancers: 10."),
        ("explore_line", (0, 1, -4), "51 errors"),
        ("explore_probability", (-6, 0.5, 1, 2), "B: p = 0.269"),
        ("explore_costs", (W[2],), "log loss is 0.152"),
        ("explore_slope", (0, 0, 0), f"Cost 0.6931. Slopes: +{0.5 - 241 / 699:.3f} along w0"),
        ("explore_descent", (1, 10_000), "Cost 0.151865, weights (-7.152, 0.6174, 1.175)"),
        ("explore_scaling", (10, 50), "Standardized: settled."),
        ("explore_threshold", (0.5, 10), "26 of 241. False alarms: 17 of 458. Total price: 277."),
        ("explore_prevalence", (2,), f"Accuracy {0.02 * 215 / 241 + 0.98 * 441 / 458:.1%}"),
        ("explore_prevalence", (34.5, "corrected"), "expects 34.5 cancers"),
        ("explore_race", (699, 1, 6), "Newton under 1.0e-08"),
        ("explore_softmax", (0,), f"not started. Cost {np.log(3):.4f}"),
        ("explore_softmax", (1000,), "settled"),
    ],
)
def test_the_words_give_known_values(name, values, words):
    assert words in move(make(name), *values)


def test_the_bars_show_each_kind_of_error():
    explorer = make("explore_line")
    move(explorer, 0.5, 1, -5.5)
    assert [bar.get_height() for bar in explorer.figure.axes[1].patches] == [10, 27]


def test_each_tangent_runs_along_its_curve():
    for ax in make("explore_slope").figure.axes:
        curve, tangent, ((across, up),) = moving(ax)[:3]
        rise = np.diff(np.interp([across - 0.05, across + 0.05], *curve.T))[0]
        assert np.polyfit(*tangent.T, 1)[0] == pytest.approx(rise / 0.1, rel=0.05)
        assert np.interp(across, *curve.T) == pytest.approx(up, abs=0.01)


def test_the_dot_on_the_roc_curve_is_at_the_threshold_s_rates():
    (dot,) = moving(make("explore_threshold").figure.axes[0])
    assert dot[0] == pytest.approx([17 / 458, 215 / 241])


@pytest.mark.parametrize("rate", [1, 10**-0.3, 0.123])
def test_one_batch_of_all_the_rows_is_full_batch_descent(rate):
    explorer = make("explore_race")
    move(explorer, 699, rate, 15)
    full, mini, _ = moving(explorer.figure.axes[1])
    assert mini == pytest.approx(full)


def test_a_short_last_batch_is_averaged_over_its_own_rows():
    explorer = make("explore_race")
    move(explorer, 256, 1, 1)
    X, w = helpers.standardize(DATA.X), np.zeros(3)
    for rows in np.split(np.random.default_rng(0).permutation(699), [256, 512]):
        w = w - helpers.gradient(w, X[rows], DATA.y[rows])
    assert moving(explorer.figure.axes[1])[1][-1] == pytest.approx(w[1:])


def test_a_fill_that_reaches_beyond_the_figure_keeps_its_corners():
    ax = helpers.new_axes(xlim=(0, 1), ylim=(0, 1))
    svg = overlay(ax.figure, ax.fill([-9, 9, 0], [-9, -9, 9]))
    assert re.findall("[MLZ]", re.search(' d="(.*?)"', svg)[1]) == list("MLLZ")


def test_an_interval_s_width_follows_the_normal_quantiles():
    explorer = make("explore_sample_size")
    wide, narrow = (float(move(explorer, 25, level).split()[-1][:-1]) for level in (95, 50))
    assert wide / narrow == pytest.approx(1.960 / 0.6745, rel=0.01)


def test_a_corrected_intercept_expects_the_true_prevalence_of_a_calibrated_model():
    # Scores of ±log 4 with 4 in 5 right are exactly calibrated at a prevalence of one half.
    z, y = np.log(4) * np.repeat([1, -1], 5), [1, 1, 1, 1, 0, 0, 0, 0, 0, 1]
    assert "expects 2.0 cancers" in move(helpers.explore_prevalence(z, y, 0.5), 2, "corrected")


def test_the_validation_cost_is_that_of_the_validation_rows():
    training, validation = THYROID
    Phi, new = (helpers.curved_features(part.X, training.X, 3) for part in THYROID)
    p = helpers.sigmoid(new @ helpers.fit(Phi, training.y, l2=0.1).weights)
    expected = f"Validation: cost {metrics.log_loss(validation.y, p):.3f}"
    assert expected in move(make("explore_penalty"), 3, 0.1)


def test_every_simulated_study_is_counted():
    explorer = make("explore_sample_size")
    small, large = (re.findall(r": (\d+)", move(explorer, size, 95)) for size in (25, 1600))
    assert sum(map(int, small)) == sum(map(int, large)) == 40
    assert int(small[2]) > 10 and int(large[0]) >= 35


@pytest.mark.parametrize(
    ("name", "values", "panel", "w"),
    [
        ("explore_line", (1, -0.5, -3), 0, [-3, 1, -0.5]),
        ("explore_line", (1, 0, 4), 0, [4, 1, 0]),
        ("explore_descent", (1, 10_000), 2, W),
    ],
)
def test_the_shaded_side_is_the_one_with_positive_scores(name, values, panel, w):
    explorer = make(name)
    move(explorer, *values)
    (region,) = explorer.figure.axes[panel].patches
    assert (is_shaded(region, POINTS) == (w[0] + POINTS @ w[1:] > 0)).all()


def test_each_band_holds_its_own_probabilities_and_the_patients_lie_on_the_sigmoid():
    explorer = make("explore_probability")
    move(explorer, -6, 0.5, 1, 0.5)
    plane, curve, _ = explorer.figure.axes
    band = np.digitize(expit((POINTS @ [0.5, 1] - 6) / 2), [0.1, 0.3, 0.5, 0.7, 0.9])
    for k, patch in enumerate(plane.patches[:6]):
        assert (is_shaded(patch, POINTS) == (band == k)).all()
    scores = np.array([-3, -0.5, 2]) / 2
    assert moving(curve)[0] == pytest.approx(np.column_stack([scores, expit(scores)]))


def test_the_two_costs_are_drawn_at_their_heights_and_slopes():
    explorer = make("explore_costs")
    move(explorer, 2)
    measures = metrics.log_loss, metrics.brier_score_loss
    for ax, measure in zip(explorer.figure.axes, measures, strict=True):
        low, here, high = (measure(DATA.y, expit(DATA.X @ [*W[:2], w2])) for w2 in (1.99, 2, 2.01))
        tangent, (dot,) = moving(ax)
        assert [dot[1], np.interp(2, *ax.lines[0].get_data())] == pytest.approx([here] * 2, 1e-4)
        assert np.polyfit(*tangent.T, 1)[0] == pytest.approx((high - low) / 0.02, rel=1e-3)


def test_every_panel_of_the_slopes_has_a_curve_at_every_corner():
    explorer = make("explore_slope")
    for corner in itertools.product(*map(extremes, explorer.controls.values())):
        explorer.frame_at(*corner)
        numbers = [line for line in explorer.figure.axes[0].lines[3:] if line.get_visible()]
        top = float(numbers[-1].get_marker().strip("$"))
        assert [line.get_ydata()[0] for line in numbers] == [0, top / 2, top]
        for ax in explorer.figure.axes:
            curve, _, (dot,) = moving(ax)[:3]
            assert ax.get_ylim() == (0, top) and np.sum(curve[:, 1] < top) > 10 and dot[1] < top


def textbook_path(X, y, start, rate, steps):
    path, model = [np.array(start, dtype=float)], sm.Logit(y, X)
    for _ in range(steps):
        path.append(path[-1] + rate * model.score(path[-1]) / len(y))
    return np.array(path)


def test_the_path_and_the_curve_belong_to_the_same_step():
    explorer = make("explore_path")
    move(explorer, 4, 6)
    path = textbook_path(DATA.X[:, [0, 2]] - [0, 3], DATA.y, [3, 2.2], 4, 6)
    (trail, (here,)), curves = map(moving, explorer.figure.axes)
    assert trail == pytest.approx(path) and here == pytest.approx(path[-1])
    for curve, (w0, w1) in zip(curves, path[-2:], strict=True):
        assert curve[:, 1] == pytest.approx(expit(w0 + w1 * curve[:, 0]))


def test_the_cost_curves_show_the_cost_at_each_step():
    explorer = make("explore_descent")
    move(explorer, 0.5, 30)
    (curve,), (magnified,) = map(moving, explorer.figure.axes[:2])
    path = textbook_path(DATA.X, DATA.y, [0, 0, 0], 0.5, 30)[curve[:, 0].astype(int)]
    costs = np.array([-sm.Logit(DATA.y, DATA.X).loglike(w) / 699 for w in path])
    assert curve[:, 1] == pytest.approx(np.minimum(costs, 1.5))
    assert magnified[:, 1] == pytest.approx(costs - 0.1518646, abs=1e-6)


def test_the_raw_and_the_standardized_path_are_each_in_their_own_panel():
    explorer, x = make("explore_scaling"), DATA.X[:, 1]
    move(explorer, 0.5, 20)
    for ax, feature in zip(explorer.figure.axes, [x, (x - x.mean()) / x.std()], strict=True):
        X = sm.add_constant(feature)
        assert moving(ax)[0] == pytest.approx(textbook_path(X, DATA.y, [0, 0], 0.5, 20))
        assert ax.lines[0].get_xydata()[0] == pytest.approx(sm.Logit(DATA.y, X).fit(disp=0).params)


def test_a_run_that_has_nearly_settled_is_not_said_to_be_0_above_the_lowest_cost():
    x = DATA.X[:, 1]
    X = sm.add_constant((x - x.mean()) / x.std())
    model, end = sm.Logit(DATA.y, X), textbook_path(X, DATA.y, [0, 0], 5, 50)[-1]
    excess = (model.fit(disp=0).llf - model.loglike(end)) / 699
    words = move(make("explore_scaling"), 5, 50)
    assert 0 < excess < 5e-5 and f"Standardized: still falling, {excess:.2g} above" in words


def test_the_bars_of_prevalence_are_those_of_reweighted_rows():
    explorer = make("explore_prevalence")
    move(explorer, 5, "as trained")
    weights, called = np.where(DATA.y, 0.05 / 241, 0.95 / 458), DATA.X @ W >= 0
    measures = metrics.accuracy_score, metrics.precision_score, metrics.recall_score
    accuracy, *others = (each(DATA.y, called, sample_weight=weights) for each in measures)
    heights = [bar.get_height() for ax in explorer.figure.axes for bar in ax.patches]
    assert heights == pytest.approx([accuracy, 0.95, *others, 100 * weights @ expit(DATA.X @ W), 5])


@pytest.mark.parametrize(("name", "values"), [("explore_degree", [2]), ("explore_penalty", [3, 1])])
def test_a_curved_region_holds_the_rows_that_the_model_calls_abnormal(name, values):
    explorer, training = make(name), THYROID[0]
    move(explorer, *values)
    degree, l2 = [*values, 1e-4][:2]
    columns = helpers.curved_features(training.X, training.X, degree)[:, 1:]
    model = scikit_learn(l2, solver="newton-cholesky").fit(columns, training.y)
    plane, chart = explorer.figure.axes
    assert (is_shaded(plane.patches[0], training.X[:, 1:]) == model.predict(columns)).all()
    cost = metrics.log_loss(training.y, model.predict_proba(columns))
    assert dict(moving(chart)[0].tolist())[degree] == pytest.approx(cost, abs=1e-3)


def test_each_flower_lies_in_the_region_of_its_most_probable_class():
    explorer, iris = make("explore_softmax"), helpers.load_iris()
    move(explorer, 1000)
    features = helpers.standardize(iris.X)[:, 1:]
    predicted = LogisticRegression(tol=1e-9).fit(features, iris.y).predict(features)
    for k, region in enumerate(explorer.figure.axes[1].patches):
        assert (is_shaded(region, iris.X[:, 1:]) == (predicted == k)).all()


@pytest.mark.parametrize(
    ("name", "values", "counted"),
    [
        ("explore_sample_size", (100, 80), r"miss it: (\d+)"),
        ("explore_repeats", (8, 1), r"(\d+) of"),
    ],
)
def test_the_intervals_drawn_as_misses_are_those_that_miss(name, values, counted):
    explorer = make(name)
    counts = re.findall(counted, move(explorer, *values))
    for ax, count in zip(explorer.figure.axes, counts, strict=True):
        truth = ax.lines[0].get_ydata()[0]
        hits, misses = (line[:, 1].reshape(-1, 3) for line in moving(ax)[:2])
        assert ((hits[:, 0] < truth) & (truth < hits[:, 1])).all()
        assert np.sum((truth < misses[:, 0]) | (misses[:, 1] < truth)) == int(count)
    assert int(counts[0]) > 0


def test_the_ink_of_an_interval_that_only_just_misses_stays_off_the_truth():
    def draw(figure):
        (ax,) = panels(figure, 1)
        ax.set_ylim(-1, 1)
        move_intervals = moving_intervals(ax, 0, 1.5)
        return lambda _: str(move_intervals(np.full(40, 0.51), np.full(40, 0.5)))

    explorer = Explorer(draw, [slider("unused", 0, 0, 1)], "Forty near misses.")
    pixels, ax = explorer.pixels()[::-1].astype(int), explorer.figure.axes[0]
    across, up = ax.transData.transform([20, 0]).astype(int)
    orange = pixels[:, across, 0] - pixels[:, across, 2] > 100
    assert explorer.words == "40" and orange[up + 5] and not orange[up - 3 : up + 1].any()


def test_the_crude_odds_ratio_is_that_of_the_two_mixes():
    explorer = make("explore_reversal")
    move(explorer, 80, 20, 2.0)
    # Men's odds of 7/3 and 1/4, doubled, admit 14/17 and 1/3 of the women.
    women, men = 0.2 * 14 / 17 + 0.8 / 3, 0.8 * 0.7 + 0.2 * 0.2
    (_, (hers,), (his,)), (_, tips) = map(moving, explorer.figure.axes)
    assert [*hers, *his] == pytest.approx([80, 100 * women, 20, 100 * men])
    assert tips[:, 1] == pytest.approx([2, 2, women * (1 - men) / (men * (1 - women))])


def test_a_bend_of_two_columns_is_the_fitted_parabola():
    smokers = helpers.load_study("smokers")
    x, y = (smokers[~np.isnan(smokers["weight_change"])][key] for key in ("weight_change", "died"))
    explorer = make("explore_bend")
    move(explorer, "polynomial", 2)
    (curve,) = moving(explorer.figure.axes[0])
    expected = sm.Logit(y, np.vander(x, 3)).fit(disp=0).predict(np.vander(curve[:, 0], 3))
    assert curve[:, 1] == pytest.approx(expected, abs=1e-6)


def rates_that_settle(name, iterations, word, rates):
    explorer = make(name)
    assert iterations in explorer.recorded["iterations"]
    return [rate for rate in rates(explorer) if word in explorer.frame_at(rate, iterations)[1]]


@pytest.mark.parametrize(
    "notches",
    [
        lambda each: each.recorded["learning rate"],
        lambda each: each.controls["learning rate"].notches,
    ],
    ids=["recorded", "live"],
)
def test_the_tasks_of_lessons_5_and_6_have_the_answers_given(notches):
    assert rates_that_settle("explore_path", 50, "settled", notches) == [5, 7, 10, 12, 15]
    assert max(rates_that_settle("explore_descent", 10_000, "settled", notches)) == 1.26
    rates = notches(make("explore_descent"))
    assert rates[rates.index(1.26) + 1] == 1.41 and {1, 2} <= set(rates)
    assert rates_that_settle("explore_scaling", 200, "Raw: settled", notches) == []
    assert rates_that_settle("explore_scaling", 50, "ized: settled", notches) == [6, 8, 10, 12, 15]


def test_the_tasks_of_lessons_1_to_3_can_be_done_at_the_recorded_notches():
    line = make("explore_line")
    errors = {c: int(line.frame_at(0, 1, c)[1].split()[0]) for c in line.recorded["c"]}
    assert [c for c in errors if errors[c] == min(errors.values()) == 51] == [-4, -3.5]
    for name, values, words in [
        ("explore_line", (0.5, 1, -5.5), "37 errors"),
        ("explore_probability", (-6, 0.5, 1, 5), "B: p = 0.076"),
        ("explore_probability", (-6, 0.5, 1, 0), "B: p = 0.500"),
        ("explore_probability", (-5.5, 0.5, 1, 1), "B: p = 0.500"),
        ("explore_costs", (-3,), r"slope -2\.26.*slope -0\.000(09|10|11)"),
    ]:
        explorer = make(name)
        assert all(map(list.__contains__, explorer.recorded.values(), values))
        assert re.search(words, explorer.frame_at(*values)[1])


def test_the_walk_of_lesson_4_takes_three_rounds_at_the_recorded_notches():
    explorer, model = make("explore_slope"), sm.Logit(DATA.y, DATA.X)
    w, costs = np.array([each.value for each in explorer.controls.values()]), []
    for _ in range(3):
        for j, (label, control) in enumerate(explorer.controls.items()):
            flat = brentq(lambda v, j=j: model.score(np.where(np.arange(3) == j, v, w))[j], -10, 2)
            w[j] = control.notches[control.nearest(flat)]
            assert w[j] in explorer.recorded[label]
        costs.append(float(explorer.frame_at(*w)[1][5:11]))
    assert round(costs[0], 3) == 0.184 and costs[1] > 0.165 > costs[2]


@pytest.mark.parametrize(
    ("rate", "iterations", "ending"),
    [
        (0.1, 0, "not started"),
        (0.1, 1000, "still falling"),
        (0.001, 10_000, "still falling"),
        (0.224, 12, "still falling"),
        (10, 1, "climbing"),
        (1, 20, "bouncing"),
        (1, 10_000, "settled"),
        (1.26, 10_000, "settled"),
        *[(rate, 10_000, "bouncing") for rate in (1.31, 1.4, 10**0.15, 2, 10)],
    ],
)
def test_the_verdict_goes_by_how_the_run_ends(rate, iterations, ending):
    assert ending in move(make("explore_descent"), rate, iterations)


@pytest.mark.parametrize("rate", [1.4, 2, 10])
def test_thinning_keeps_the_bounces(rate):
    run = helpers.gradient_descent(DATA.X, DATA.y, rate, 10_000)
    steps = steps_to_draw(run.path)
    assert len(steps) < 250 and (steps[0], steps[-1]) == (0, 10_000)
    assert run.costs[steps[steps > 5000]].max() > 0.9 * run.costs[5000:].max()


def test_the_verdict_agrees_with_the_curve_that_is_drawn():
    explorer = make("explore_descent")
    rates = explorer.controls["learning rate"].notches[44:]
    for rate, iterations in itertools.product(rates[::3], [2, 5, 12, 40, 150, 700]):
        words = explorer.frame_at(rate, iterations)[1]
        steps, costs = moving(explorer.figure.axes[1])[0].T
        rises = (np.diff(costs[steps >= (iterations - 1) * 2 // 3]) > 0).any()
        assert rises == ("bouncing" in words or "climbing" in words), words


def test_a_path_that_is_extended_equals_one_run_whole():
    explorer = make("explore_descent")
    for iterations in (5, 1500, 2000):
        move(explorer, 0.123, iterations)
    whole = helpers.gradient_descent(DATA.X, DATA.y, 0.123, 2000)
    assert f"Cost {whole.costs[-1]:.6g}" in explorer.words


def textbook_gradient(w, X, y):
    return X.T @ (expit(X @ w) - y) / len(y)


@pytest.mark.parametrize("rate", [1, 2, 10])
def test_two_right_gradients_never_print_different_numbers(rate):
    ours, theirs = make("explore_descent"), helpers.explore_descent(DATA, textbook_gradient)
    for iterations in (10, 100, 1000, 3000):
        assert move(theirs, rate, iterations) == move(ours, rate, iterations)
    assert ("rounding" in ours.words) == (rate > 1) == ("Cost" not in ours.words)


def test_a_slow_gradient_shows_its_work_and_gives_way_to_a_newer_move(monkeypatch):
    calls = []

    def counted(w, X, y):
        calls.append(w)
        return textbook_gradient(w, X, y)

    # By this clock, each call takes 10 ms.
    monkeypatch.setattr(lesson_05, "perf_counter", lambda: len(calls) / 100)
    explorer = helpers.explore_descent(DATA, counted, at={"iterations": 3})
    steps = explorer.controls["iterations"]

    async def drag():
        calls_before = len(calls)
        steps.set_state({"index": steps.notches.index(10_000)})
        assert explorer.words.startswith("Working: step 3 of 10,000") and len(calls) == calls_before
        while len(calls) < 30:
            await asyncio.sleep(0.001)
        assert re.match(r"Working: step \d\d of", explorer.words)
        assert moving(explorer.figure.axes[0])[0][-1, 0] > 20
        steps.set_state({"index": 60})
        while "Working" in explorer.words:
            await asyncio.sleep(0.001)
        await asyncio.sleep(0.05)

    asyncio.run(asyncio.wait_for(drag(), 60))
    assert explorer.words == move(make("explore_descent"), 0.1, 60) and len(calls) < 70


async def sent_ahead(explorer):
    """By their notches, the frames that the browser holds once the sliders have rested."""
    await explorer._task
    frames = re.findall("<template>(.*?)</template>", explorer.ahead.value, re.S)
    return {literal_eval(re.search('data-at="(.*?)"', each)[1] + ","): each for each in frames}


@pytest.mark.parametrize("name", CELLS)
def test_a_frame_sent_ahead_is_the_one_that_the_move_then_draws(name):
    explorer = make(name)
    controls = list(explorer.controls.values())

    async def rest():
        controls[0].set_state({"index": int(controls[0].index == 0)})
        before = explorer.words, explorer.frame.value
        frames = await sent_ahead(explorer)
        assert (explorer.words, explorer.frame.value) == before
        return frames

    frames, here = asyncio.run(rest()), np.array([each.index for each in controls])
    every = itertools.product(*(range(max(0, k - 2), k + 3) for k in here))
    ends = [len(each.notches) for each in controls]
    assert set(frames) == {
        at for at in every if abs(at - here).sum() < 2 and all(np.less(at, ends))
    }
    for notches, frame in frames.items():
        move(explorer, *(each.notches[k] for each, k in zip(controls, notches, strict=True)))
        assert explorer.frame.value == frame


def test_a_drag_draws_only_the_frames_that_it_asks_for():
    asked = []
    steps = slider("step", 0, 0, 50)
    explorer = Explorer(lambda _: lambda step: asked.append(step) or "", [steps], "Nothing.")

    async def drag():
        for notch in (10, 20, 30):
            steps.set_state({"index": notch})
            for _ in range(10):  # The event loop turns, but the sliders do not rest.
                await asyncio.sleep(0)
        return await sent_ahead(explorer)

    assert set(asyncio.run(drag())) == {(29,), (30,), (31,)}
    assert asked == [0, 10, 20, 30, 31, 29]


def test_the_sliders_must_rest_longer_after_a_jump(monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    steps = slider("step", 0, 0, 50)
    explorer = Explorer(lambda _: lambda step: "", [steps], "Nothing.")

    async def longest_wait(notch):
        waits.clear()
        steps.set_state({"index": notch})
        await sent_ahead(explorer)
        return max(waits)

    up, jump, down = (asyncio.run(longest_wait(notch)) for notch in (1, 3, 2))
    assert up == down < jump / 5


def test_a_learner_s_gradient_never_runs_unasked(capsys):
    def talkative(w, X, y):
        print(w)
        return textbook_gradient(w, X, y)

    async def rest():
        explorer = helpers.explore_descent(DATA, talkative, at={"iterations": 3})
        assert capsys.readouterr().out
        assert await sent_ahead(explorer) == {}

    asyncio.run(rest())
    assert capsys.readouterr().out == ""


def test_two_threads_never_draw_each_other_s_settings():
    explorer = make("explore_slope")
    settings = [(-k, 0.5, 0.5) for k in range(10)] * 4
    expected = [explorer.frame_at(*each) for each in settings]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda each: explorer.frame_at(*each), settings)) == expected


def test_an_endless_gradient_is_stopped(monkeypatch):
    def endless(w, X, y):
        while True:
            pass

    monkeypatch.setattr(lesson_05, "time_limit", lambda: learner_code.time_limit(0.1))
    assert "stopped after 0.1 seconds" in helpers.explore_descent(DATA, endless).words


def broken(w, X, y):
    return X @ (helpers.sigmoid(X @ w) - y)


@pytest.mark.parametrize(
    ("gradient", "words"),
    [
        (helpers.gradient, "Cost 0.166896"),
        (lambda w, X, y: -helpers.gradient(w, X, y), "climbing"),
        (lambda w, X, y: len(y) * helpers.gradient(w, X, y), "bouncing"),
        (lambda w, X, y: 0 * w, "stuck away from the minimum"),
        (lambda w, X, y: X.T @ (X @ w - y), "overflowed|finite numbers"),
        (lambda w, X, y: ..., "gap"),
        (lambda w, X, y: None, "3 finite numbers"),
        (broken, r"stopped at .*`return X @ \(helpers"),
    ],
)
def test_a_learner_s_gradient_drives_the_descent(gradient, words):
    explorer = helpers.explore_descent(DATA, gradient)
    assert re.search(words, explorer.words)
    assert html.escape(explorer.words) in explorer.frame.value
    assert move(explorer, 10, 200)


def test_descent_can_be_explored_on_separable_data():
    explorer = helpers.explore_descent(helpers.two_squares(), helpers.gradient)
    assert "still falling" in move(explorer, 1, 1000)
