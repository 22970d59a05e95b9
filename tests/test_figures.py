"""What the figures draw, against numbers from other libraries. nbval skips images."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from drawn import is_shaded, labelled
from matplotlib.font_manager import fontManager
from rivals import scikit_learn
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.calibration import calibration_curve

import helpers
from coursekit.pictures.plots import CHINESE_FONTS, pixels_of
from tools.cells import labelled_cells

DATA = helpers.load_tumors()
X, y = DATA.X, DATA.y
BEST = sm.Logit(y, X).fit(disp=0).params
SIZE_ALONE = sm.Logit(y, X[:, [0, 2]] - [0, 3])
POINTS = np.random.default_rng(0).uniform(1, 10, (300, 2))


@pytest.fixture
def run(monkeypatch):
    """Run a lesson's cell. Gives the names that it made, and then its panels from left to right."""

    def run(lesson, label):
        shown, names = [], {}
        monkeypatch.setattr(helpers, "show", lambda ax, alt: shown.append(ax), raising=False)
        exec(labelled_cells()[lesson, label], names)
        return names, *sorted(shown[0].figure.axes, key=lambda ax: ax.get_subplotspec().num1)

    return run


def costs_at(model, path):
    return np.array([-model.loglike(np.array(w)) / len(model.endog) for w in path])


def assert_shows_rows(ax, data):
    for k, markers in enumerate(ax.collections[: len(data.classes)]):
        expected = {tuple(row) for row in data.X[data.y == k, 1:3].tolist()}
        assert {tuple(spot) for spot in markers.get_offsets().tolist()} == expected


def assert_shades(ax, w, points=POINTS):
    assert (is_shaded(ax.patches[0], points) == (w[0] + points @ w[1:] > 0)).all()


@pytest.mark.parametrize(
    "model", [[-6, 0.5, 1], [6, -0.5, -1], lambda X: 9 - ((X - 5) ** 2)[:, 1:].sum(1)]
)
def test_the_pixels_are_tinted_where_the_score_is_positive(model):
    ax = helpers.new_axes(xlim=(0, 11), ylim=(0, 11))
    helpers.plot_boundary(ax, model)
    pixels, rows = pixels_of(ax.figure)[::-1].astype(int), sm.add_constant(POINTS)
    scores = model(rows) if callable(model) else rows @ model
    across, up = ax.transData.transform(POINTS).astype(int).T
    tinted = pixels[up, across, 0] - pixels[up, across, 2] > 10
    assert (tinted == (scores > 0))[np.abs(scores) > 0.6].all()


def test_each_class_has_its_own_marker_and_a_crowd_is_drawn_larger(run):
    _, ax = run(1, "biopsies")
    assert_shows_rows(ax, DATA)
    assert [(each.get_label(), each.get_marker()) for each in ax.lines] == [
        ("benign", "o"),
        ("malignant", "x"),
    ]
    circles, crosses = ax.collections
    assert len(circles.get_paths()[0]) > len(crosses.get_paths()[0]) == 4
    crowds = [np.sum((X[y == 0, 1:] == spot).all(axis=1)) for spot in circles.get_offsets().data]
    assert np.corrcoef(crowds, circles.get_sizes())[0, 1] == pytest.approx(1)
    assert "thickness" in ax.get_xlabel() and "size" in ax.get_ylabel()


def test_a_lone_feature_is_drawn_against_the_label():
    for label, markers in enumerate(helpers.plot_data(helpers.load_tumors("size")).collections):
        assert markers.get_offsets().tolist() == [[x, label] for x in np.unique(X[y == label, 2])]


def test_lines_of_equal_score(run):
    _, ax = run(1, "score-lines")
    assert_shades(ax, np.array([-6, 0.5, 1]))
    lines = [line for line in ax.lines if line.get_label().startswith("z =")]
    assert [(each.get_xy1(), each.get_slope()) for each in lines] == [
        ((0, size), -0.5) for size in (3, 9, 12)
    ]
    for text in ax.texts:
        assert float(text.get_text()[7:].replace("−", "-")) == np.dot(text.xy, [0.5, 1]) - 6


def test_the_line_and_the_curve_are_each_fitted_to_size(run):
    _, ax = run(1, "line-against-curve")
    for label, model in ("logistic", sm.Logit), ("straight", sm.OLS):
        x, drawn = labelled(ax, label).T
        assert drawn == pytest.approx(model(y, X[:, [0, 2]]).fit().predict(sm.add_constant(x)))
    assert labelled(ax, "biopsies")[2] == pytest.approx([3, 25 / 52])


def test_the_trained_boundary(run):
    assert_shades(run(1, "trained-boundary")[1], BEST)


def test_the_sigmoid_and_its_mirror_image(run):
    _, ax = run(2, "sigmoid")
    for label, sign in ("malignant", 1), ("benign", -1):
        z, p = labelled(ax, label).T
        assert p == pytest.approx(expit(sign * z))


def test_the_sheet_passes_a_half_on_the_boundary(run):
    _, ax = run(2, "sheet")
    lines = {line.get_label(): np.column_stack(line.get_data_3d()) for line in ax.lines}
    half = lines["where p = 0.5"]
    assert half[:, :2] @ [0.5, 1] == pytest.approx(6, abs=0.01) and (half[:, 2] == 0.5).all()
    for label, name in enumerate(DATA.classes):
        spots = {(*row, label) for row in X[y == label, 1:].tolist()}
        assert set(map(tuple, lines[f"{name}, at height {label}"].tolist())) == spots
    mesh = np.concatenate(list(ax.collections[-1]._segments3d))
    assert mesh[:, 2] == pytest.approx(expit(mesh[:, :2] @ [0.5, 1] - 6))


def test_the_two_valleys_are_where_the_text_says(run):
    weights, costs = run(3, "two-valleys")[1].lines[0].get_data()
    valleys = weights[1:-1][(costs[1:-1] < costs[:-2]) & (costs[1:-1] < costs[2:])]
    assert valleys == pytest.approx([-0.08, 0.64], abs=0.01)


def test_each_log_loss_is_low_at_its_own_label(run):
    _, ax = run(3, "log-loss")
    for label, name in enumerate(DATA.classes):
        p, cost = labelled(ax, name)[30]
        assert cost == pytest.approx(metrics.log_loss([label], [p], labels=[0, 1]))


def test_a_disc_s_area_is_what_its_patient_pays(run):
    _, *panels = run(3, "payments")
    (unit,) = panels[1].collections[-1].get_sizes()
    for ax, sign in zip(panels, [1, -1], strict=True):
        discs = ax.collections[0]
        paid = np.logaddexp(0, sign * (discs.get_offsets().data @ [0.5, 1] - 6))
        assert discs.get_sizes() / unit == pytest.approx(paid)
        for text in ax.texts:
            expected = np.logaddexp(0, sign * (np.dot(text.xy, [0.5, 1]) - 6))
            assert text.get_text().endswith(f"{expected:.2f}")


def test_the_bars_multiply_to_the_likelihood(run):
    for ax, shift in zip(run(3, "likelihood")[1:], [0, 1.5], strict=True):
        a, b, c = expit(np.array([-3, -0.5, 2]) + shift)
        ends = np.array([bar.get_bbox().intervaly for bar in ax.patches])
        assert ends == pytest.approx(np.array([[a, 1], [0, b], [0, c]]))
        assert ax.get_title().endswith(f"= {(1 - a) * b * c:.3f}")


def test_the_chain_s_tangents_touch_their_curves_and_multiply_to_the_slope(run):
    _, *panels = run(4, "chain")
    slopes = []
    for ax in panels:
        curve, tangent, ((across, up),) = (line.get_xydata() for line in ax.lines)
        slopes.append(np.polyfit(*tangent.T, 1)[0])
        assert np.interp(across, *curve.T) == pytest.approx(up, abs=1e-3)
        measured = np.interp(across, curve[:, 0], np.gradient(*curve.T[::-1]))
        assert slopes[-1] == pytest.approx(measured, rel=0.01)
    assert np.prod(slopes) == pytest.approx((expit(-0.5) - 1) * 5)
    assert panels[0].figure.get_suptitle().endswith("−3.11")


def test_the_bowl_s_rings_and_the_contours_lie_at_their_costs(run):
    _, bowl, plane = run(4, "bowl")
    for line in bowl.lines:
        points = np.column_stack(line.get_data_3d())[::10]
        assert costs_at(SIZE_ALONE, points[:, :2]) == pytest.approx(points[:, 2], abs=0.002)
    for ring, text in zip(plane.patches, plane.texts, strict=True):
        costs = costs_at(SIZE_ALONE, ring.get_xy()[::10])
        assert costs == pytest.approx(float(text.get_text()), abs=0.002)
    assert labelled(plane, "minimum")[0] == pytest.approx(SIZE_ALONE.fit(disp=0).params)


def test_the_arrow_is_the_gradient(run):
    _, ax = run(4, "gradient-arrow")
    uphill = -SIZE_ALONE.score(np.array([1.5, 1])) / 699
    for arrow, sign in zip(ax.patches[-2:], [1, -1], strict=True):
        tip = arrow.get_xy()[0] - [1.5, 1]
        assert tip == pytest.approx(3 * sign * uphill)
        assert ("downhill" in arrow.get_label()) == (sign < 0)
    assert ax.get_aspect() == 1


def test_the_first_steps_go_down_the_bowl_and_get_shorter(run):
    _, bowl, plane = run(5, "first-steps")
    *weights, heights = bowl.lines[-1].get_data_3d()
    path = np.column_stack(weights)
    steps = np.diff(path, axis=0)
    assert steps == pytest.approx(np.array([7 * SIZE_ALONE.score(w) / 699 for w in path[:-1]]))
    assert heights == pytest.approx(costs_at(SIZE_ALONE, path))
    assert (np.diff(heights) < 0).all() and (np.diff(np.hypot(*steps.T)) < 0).all()
    assert np.array([text.xy for text in plane.texts[-6:]]) == pytest.approx(path)


def test_the_cost_falls_to_that_of_the_boundary_beside_it(run):
    _, chart, plane = run(5, "cost-curve")
    costs, w = chart.lines[0].get_ydata(), np.array([-4.869995, 0.345792, 0.912663])
    assert costs[[0, 1000]] == pytest.approx([np.log(2), metrics.log_loss(y, expit(X @ w))])
    assert_shades(plane, w)


def test_three_rates_crawl_fall_and_bounce(run):
    _, ax = run(6, "three-rates")
    crawl, fall, bounce = (labelled(ax, f"rate {rate}")[:, 1] for rate in (0.001, 0.1, 10))
    assert (np.diff(crawl) < 0).all() and (np.diff(fall) < 0).all()
    assert crawl[-1] > 0.6 and fall[-1] < 0.3 and np.sum(np.diff(bounce) > 0) > 20


def test_the_squares_are_separated_while_the_weights_grow(run):
    names, plane, chart = run(6, "separable")
    squares, largest = names["squares"], chart.lines[0].get_ydata()
    assert (is_shaded(plane.patches[0], squares.X[:, 1:]) == squares.y).all()
    assert (np.diff(largest[10:]) > 0).all() and largest[-1] == pytest.approx(23.6, abs=0.01)


def test_the_calibration_bins(run):
    names, *panels = run(7, "calibration")
    for ax, factor in zip(panels, [1, 3], strict=True):
        p = expit(factor * names["scores"])
        shares, means = calibration_curve(names["unseen"].y, p, n_bins=5, strategy="uniform")
        assert labelled(ax, "a bin") == pytest.approx(np.column_stack([means, shares]))


def test_a_line_and_an_oval_shade_the_rows_that_they_call_abnormal(run):
    for label, degree in ("line", 1), ("oval", 2):
        names, ax = run(8, label)
        rows = names["training"]
        columns = helpers.polynomial_features(helpers.standardize(rows.X), degree)
        called = sm.Logit(rows.y, columns).fit(disp=0).predict() >= 0.5
        assert_shows_rows(ax, rows)
        assert (is_shaded(ax.patches[0], rows.X[:, 1:]) == called).all()


def test_cross_validation_names_the_lowest_point_of_its_curve(run):
    _, ax = run(9, "cross-validation")
    penalties, costs = ax.lines[0].get_data()
    assert float(ax.get_title().split()[-1]) == penalties[np.argmin(costs)]


def test_the_l2_weights_stand_beside_their_own_names(run):
    names, ax = run(9, "l1-weights")
    model = scikit_learn(names["best"], solver="newton-cholesky", tol=1e-10)
    weights = model.fit(names["X"][:, 1:], names["y"]).coef_[0]
    assert labelled(ax, "L2") == pytest.approx(np.column_stack([weights, range(30)]), abs=1e-5)
    assert sum(bar.get_width() == 0 for bar in ax.patches) > 15


def test_small_batches_get_near_the_bottom_in_one_pass(run):
    _, ax = run(10, "batches")
    full, small = (labelled(ax, f"batches of {size}")[:, 1] for size in (699, 32))
    assert full[0] == small[0] == pytest.approx(np.log(2))
    assert small[1] < 0.25 and full[1] > 0.4


def test_the_forest_shows_the_odds_ratios_and_their_intervals(run):
    names, ax = run(11, "forest")
    model = sm.Logit(names["nine"].y, names["nine"].X).fit(disp=0)
    assert ax.lines[0].get_xdata() == pytest.approx(np.exp(model.params[1:]))
    ends = np.array(ax.collections[0].get_segments())[..., 0]
    assert ends == pytest.approx(np.exp(model.conf_int()[1:]), rel=1e-4)


def test_the_observed_log_odds_are_those_of_each_group(run):
    names, ax = run(11, "linearity")
    groups = [y[names["group"] == k] for k in range(9)]
    expected = [logit((each.sum() + 0.5) / (len(each) + 1)) for each in groups]
    assert list(ax.containers[0][0].get_ydata()) == pytest.approx(expected)


def test_the_irises_and_the_line_between_two_of_them(run):
    assert_shows_rows(run(12, "iris")[1], helpers.load_iris())
    names, ax = run(12, "pair")
    pair = names["pair"]
    assert_shades(ax, sm.Logit(pair.y == 2, pair.X).fit(disp=0).params, pair.X[:, 1:])


def test_the_plots_leave_the_user_s_settings_alone():
    program = """
import matplotlib
matplotlib.rcParams.update({"font.family": "serif", "lines.linewidth": 4})
before = dict(dict.items(matplotlib.rcParams))
import helpers
data = helpers.load_tumors()
helpers.show(helpers.plot_data(data, "Gr\\xf6\\xdfe"), "The biopsies.")
helpers.explore_line(data)
assert dict(dict.items(matplotlib.rcParams)) == before
"""
    subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.DEVNULL)


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_names_get_a_font():
    if not CHINESE_FONTS & set(fontManager.get_font_names()):
        pytest.skip("no Chinese font is installed")
    # A missing glyph is drawn as a box, which would make these two the same picture.
    one, other = (
        pixels_of(helpers.plot_data(replace(DATA, names=["intercept", name, "size"])).figure)
        for name in ("厚度", "年龄")
    )
    assert (one != other).any()


def test_each_department_stands_at_its_shares_of_women_and_of_admissions(run):
    _, ax = run(14, "departments")
    # Bickel's counts: the women who applied, everyone who applied, and those admitted.
    women, everyone = [108, 25, 593, 375, 393, 341], np.array([933, 585, 918, 792, 584, 714])
    admitted = [601, 370, 322, 269, 147, 46]
    drawn = np.vstack([line.get_xydata() for line in ax.lines])
    assert drawn == pytest.approx(100 * np.column_stack([women, admitted]) / everyone[:, None])
    assert [text.get_text() for text in ax.texts] == list("ABCDEF")


def test_the_shaded_tails_have_the_area_of_the_p_value(run):
    _, ax = run(14, "p-value")
    tails = [path.vertices.T for path in ax.collections[0].get_paths()]
    area = sum(abs(np.trapezoid(up, across)) for across, up in tails)
    assert len(tails) == 2 and area == pytest.approx(0.2167, abs=0.003)


def test_the_titanic_s_markers_are_the_shares_who_survived(run):
    _, ax = run(15, "one-effect")
    _, men, _, women = (line.get_ydata() for line in ax.lines)
    assert women == pytest.approx([141 / 145, 93 / 106, 90 / 196])
    assert men == pytest.approx([62 / 180, 25 / 179, 88 / 510])
    gaps = logit(labelled(ax, "women, model")[:, 1]) - logit(labelled(ax, "men, model")[:, 1])
    assert np.exp(gaps) == pytest.approx(10.7, abs=0.05)


def test_the_hinge_is_statsmodels_curve(run):
    names, ax = run(15, "hinge")

    def columns(x):
        return np.column_stack([np.ones(len(x)), x, (x - 5).clip(0)])

    across, up = labelled(ax, "hinge at 5 kg").T
    model = sm.Logit(names["y"], columns(names["x"])).fit(disp=0)
    assert up == pytest.approx(model.predict(columns(across)))


def test_the_precision_recall_curve_is_scikit_learn_s(run):
    names, ax = run(16, "precision-recall")
    precision, recall, _ = metrics.precision_recall_curve(names["y"], names["p"])
    drawn = {tuple(point) for point in labelled(ax, "the model").round(9).tolist()}
    assert set(zip(recall[:-1].round(9), precision[:-1].round(9), strict=True)) <= drawn


def test_the_rebalanced_model_s_bins_lie_below_the_diagonal(run):
    names, ax = run(16, "rebalanced")
    for label, p in ("as it was", names["p"]), ("rebalanced", names["p_balanced"]):
        share, mean_p = calibration_curve(names["y"], p, n_bins=5, strategy="quantile")
        assert labelled(ax, label) == pytest.approx(np.column_stack([mean_p, share]))
    assert (mean_p > 3 * share).all()


def test_firth_s_curve_is_lowest_at_half_an_event_in_four(run):
    _, ax = run(16, "firth")
    scores, costs = labelled(ax, "corrected").T
    assert expit(scores[costs.argmin()]) == pytest.approx(0.5 / 4, abs=0.001)
    assert (np.diff(labelled(ax, "plain")[:, 1]) > 0).all()


def test_the_first_look_s_bars_are_each_group_s_share_of_class_1(monkeypatch):
    shown = []
    monkeypatch.setattr("coursekit.study.first_look.show", lambda ax, alt: shown.append(ax))
    rows = pd.DataFrame({"ward": ["a"] * 10 + ["b"] * 20, "ill": [1] * 2 + [0] * 13 + [1] * 15})
    helpers.Study(helpers.read_table(rows)).first_look()
    (ax,) = shown
    assert [label.get_text() for label in ax.get_yticklabels()] == ["a", "b"]
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([2 / 10, 15 / 20])
    assert [text.get_text() for text in ax.texts] == ["2 of 10", "15 of 20"]
