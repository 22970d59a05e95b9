"""Each key's numbers, worked out again from the questions, with libraries and not with helpers.

A function is named after its sheet. It gives, for each problem, the numbers in their printed order.
It reads the givens from the sheet's source, so that a changed question needs a changed key.
"""

import re

import numpy as np
import statsmodels.api as sm
from numpy import array, exp, log, mean
from scipy.differentiate import derivative
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit, logit, softmax
from scipy.stats import chi2, zscore
from sklearn import metrics
from sklearn.preprocessing import PolynomialFeatures


class Givens:
    """given("ages are", 5) is the five numbers that follow those words. Subscripts do not count."""

    def __init__(self, source):
        self.text = " ".join(source.replace("−", "-").split())

    def __call__(self, phrase, *shape):
        after = re.sub(r"_\d|\^2|(?<=\d),(?=\d{3})", "", self.text.split(phrase, 1)[1])
        found = [float(each.replace(" ", "")) for each in re.findall(r"(?:- ?)?\d+\.?\d*", after)]
        return np.reshape(found[: int(np.prod(shape))], shape)[()]


def by_row(*columns):
    return np.column_stack(columns)


def odds(p):
    return exp(logit(p))


def risk(odds):
    return expit(log(odds))


def loss(p, y):
    return -log(np.where(y, p, 1 - array(p)))


def slope(f, x):
    return derivative(f, float(x), initial_step=0.001).df


def root(f):
    return brentq(f, -20, 20)


def line(w0, w1, w2):
    """The height at 0 and the fall of the boundary."""
    return [-w0 / w2, w1 / w2]


def walk(gradient, w, rate, steps):
    return [w := w - rate * gradient(w) for _ in range(steps)]


def labels(ones, rows):
    return (np.arange(rows) < ones).astype(int)


def model(y, *features):
    return sm.Logit(array(y), by_row(np.ones(len(y)), *features))


def sheet_01(given):
    X, y = given("[Thickness", 6, 2), given("[Label", 6)
    b, c = given("the score $z", 2)
    z, other = X @ [1, b] + c, X @ given("With $a", 2) + given("and $c =")
    lift = -z[y == 1].min()
    height, fall = line(c, 1, b)
    return [
        [z, z >= 0],
        [height, fall, height, height - 8 * fall, other[2:4], sum((other >= 0) != y)],
        [c + lift, sum(z[y == 0] + lift >= 0)],
        [np.polyval(given("The line is", 2), given("at sizes", 3))],
    ]


def sheet_02(given):
    d, e, _, g = given("[Probability", 4)
    p = array([d, e, risk(given("gaps(1, 3),")), g, risk(np.divide(*given("1/3)$),", 2)))])
    X, c = by_row(np.ones(3), given("x_2) =", 3, 2)), given("$p = sigma(x")
    z, doubled = X @ given("the weights", 3), 2 * (given("$p$ at", 2) + c)
    (rows, features), goal = given("A study has", 2), given("to reach")
    clear = given("rain a probability")
    cloudy = risk(odds(clear) * given("(0/1)", 2)[1])
    return [
        [p[[2, 4]], odds(p[[0, 1, 3]]), logit(p)],
        [expit(given("$p$ for", 5) + c), expit(doubled), root(lambda x: 2 * (x + c))],
        [by_row(X, z, expit(z), z >= 0), rows, features + 1, features + 1, rows],
        [odds(goal), logit(goal), root(lambda x: expit(x + c) - goal)],
        [odds(clear), odds(cloudy), cloudy, cloudy / clear],
    ]


def sheet_03(given):
    y, models = given("[Label", 4), array([given("[Careful", 4), given("[Bold", 4)])
    (errors,) = set(np.sum((models >= given("the threshold")) != y, axis=1))
    p, z = given("the log loss at", 4), given("Estimate the")

    def cost(p):
        return metrics.log_loss([1, 1, 1, 1, 0], [p] * 5)

    return [
        [[[loss(each, y), metrics.log_loss(y, each)] for each in models], errors],
        [loss(p, 0), p**2],
        [*map(cost, given("Work it out", 2)), minimize_scalar(cost, bounds=(0, 1)).x],
        [np.logaddexp(0, [z, -z]), given("first:") / given("functions on"), given("third:")],
    ]


def sheet_04(given):
    x1, x2, y, p = array([given(f'("{row}"', 4) for row in "DEFG"]).T
    terms = by_row(np.ones(4), x1, x2) * (p - y)[:, None]
    printed, run = array([given("w0 ", 3), given("w1 ", 3)]), 2 * given("each weight by")
    measured, wrong = (printed[:, 1] - printed[:, 0]) / run, logit(given("badly wrong"))

    def cost(w):
        return (3 * loss(expit(w), 1) + loss(expit(w), 0)) / 4

    return [
        [terms, terms.mean(axis=0), -given("$w_1$ falls by") * terms[:, 1].mean()],
        [slope(cost, -1), slope(cost, 3), minimize_scalar(cost).x],
        [slope(f, wrong) for f in (lambda z: loss(expit(z), 0), lambda z: expit(z) ** 2)],
        [run, measured, mean(printed[:, 2] / measured), np.divide(*given("is 0. If", 2))],
    ]


def sheet_05(given):
    x, y = given("D has", 2, 2).T
    rows, start = model(y, x), given('("0",', 2)
    rates, bottom = [given("steps at rate"), *given("same at rate", 2)], -given("the bowl")
    w0, w1, new = given("it ends at", 3)

    def gradient(w):
        return -rows.score(w) / 2

    one, two = walk(gradient, start, given("the learning rate"), 2)
    table = [rows.predict(start), gradient(start), one, rows.predict(one), gradient(one), two]
    return [
        [table, -rows.loglike(start) / 2, -rows.loglike(one) / 2],
        [walk(lambda w: 2 * (w - bottom), given("starts at"), rate, 3) for rate in rates],
        [],
        [z := w0 + w1 * new, expit(z)],
    ]


def sheet_06(given):
    ages, (w0, w1), age = given("people are", 5), given("them gives", 2), given("agree at")
    raw = np.polyfit(ages, z := w0 + w1 * zscore(ages), 1)
    steep, dot = given("whose gradient"), given("at the dot", 2)
    one, two = walk(lambda w: w * [1, steep], dot, given("learning rate"), 2)
    scaled = [ages.mean(), ages.var(), ages.std(), zscore(ages)]
    return [
        [scaled, raw[::-1], z[ages == age], np.polyval(raw, age)],
        [one, steep * one[1], two, dot - given("dot at rate") * dot * [1, steep]],
        [loss(expit(given("Find it at", 3)), 1)],
    ]


def sheet_07(given):
    p, y, k = given("($p$,", 10), given("($y$,", 10), given("missed parcel at")
    table, prices = [], []
    scores = [metrics.precision_score, metrics.recall_score, metrics.accuracy_score]
    for threshold in map(given, ['"Accuracy"),', "0.7)),", "0.8, 0.8, 0.8)),"]):
        tn, fp, fn, tp = metrics.confusion_matrix(y, p >= threshold).ravel()
        table.append([tp, fp, fn, tn, *(score(y, p >= threshold) for score in scores)])
        prices.append(k * fn + fp)
    percent, recall, alarm_rate, parcels = given("another depot", 4)
    auc, damaged = metrics.roc_auc_score(y, p), percent / 100 * parcels
    sound = parcels - damaged
    fp, tp = alarm_rate * sound, recall * damaged
    counts = [sound - fp, fp, sound, damaged - tp, tp, damaged]
    return [
        [table, prices, root(lambda p: k * p - (1 - p))],
        [table[1][1] / 5, table[1][5], 25 * auc, auc],
        [counts, tp / (tp + fp), (sound - fp + tp) / parcels, sound / parcels, round(fp / tp)],
        [given("to 1.0") * given("to 1.0", 3)[1:]],
    ]


def sheet_08(given):
    curve, w = np.poly(-given("Try", 2)), given("under the weights", 6)
    row = PolynomialFeatures(2).fit_transform([given("Map the point", 2)])[0]
    columns = PolynomialFeatures(int(given("up to"))).fit([[0, 0]]).n_output_features_
    factor, power = given("has the term", 2)
    return [
        [np.polyval(curve, given("settings", 5)), curve[::-1]],
        [row, row @ w, np.roots(w[[3, 1, 0]]).max(), np.roots(w[[5, 2, 0]]).max()],
        [-np.diff(given("validation cost", 3))[1]],
        [columns, factor * given("the term at", 2) ** power],
    ]


def sheet_09(given):
    table, m = array([given("[P:", 4), given("[Q:", 4)]), given("trained on")
    w, losses, before = table[:, :3], table[:, 3], given("to the weights", 3)
    squares, twins = (w[:, 1:] ** 2).sum(axis=1), given("sizes for", 3, 2)

    def costs(l2):
        return losses + l2 / (2 * m) * squares

    *slopes, l2, rate = given("At P,", 5)
    gradient, pull = slopes + l2 / m * w[0] * [0, 1, 1], given("aside, and take")
    tie = [-np.diff(squares) / (2 * m), np.diff(losses), root(lambda l2: np.diff(costs(l2))[0])]
    printed, height = given("fold 2", 3, 5), given("has the weight")
    folds, (rows, ones) = printed[:, 2:].mean(axis=1), given("#ask[Of", 2)
    units = [height / 100, height**2, (height / 100) ** 2]
    return [
        [
            by_row(squares, *map(costs, given('of squares",', 2))),
            tie,
            gradient,
            w[0] - rate * gradient,
        ],
        [before * (1 - pull), before - before.clip(-pull, pull)],
        [folds, printed[folds.argmin(), 0]],
        [(twins**2).sum(axis=1), twins.sum(axis=1), units, ones / rows],
    ]


def newton(y, w):
    """Slope, curvature and step of a model with only an intercept."""
    g, h = -model(y).score([w])[0] / len(y), -model(y).hessian([w])[0, 0] / len(y)
    return [g, h, -g / h]


def sheet_10(given):
    slopes, y = given('"Slope"', 6), labels(*given("$w$, and", 2))
    x, outcomes = given("Four rows have", 2, 4)
    shards, rows = [mean(slopes[:2]), mean(slopes[2:])], model(outcomes, x)
    g, H = -rows.score(np.zeros(2)) / 4, -rows.hessian(np.zeros(2)) / 4
    start, (count, passes, size) = logit(given("where $p$ is")), given("#ask[With", 3)
    batches, far = slopes.reshape(3, 2).mean(axis=1), newton(y, start)
    return [
        [mean(slopes), batches, shards, mean(slopes), mean(shards), passes, passes * count / size],
        [newton(y, 0), newton(y, 0)[2], logit(mean(y))],
        [far, start + far[2]],
        [g, H[0], H[1, 1], np.linalg.solve(H, -g)[::-1]],
    ]


def sheet_11(given):
    w, se = array([given(row, 2) for row in ("injury (0/1)", "a week)", "stretches (0/1)")]).T
    before = 1 / array([given(row, 2)[1] for row in ('"Risk ratio"', "3.9]", "gaps(2.5)")])
    ends, after = by_row(w - 2 * se, w + 2 * se), risk(given("odds ratio of") * odds(before))
    runners, injured = given("How many runners?", 2)
    one, four = (model(labels(n * injured, n * runners)).fit(disp=0).bse for n in (1, 4))
    return [
        [by_row(ends, exp(w), exp(ends)), exp(w[1]) ** (given("odds ratio for") / given("(per"))],
        [by_row(odds(before), odds(after), after, after / before)],
        [one**-2, one, runners * (one / given("down to")) ** 2, four],
    ]


def sheet_12(given):
    scores = [[0, *log(given("($(0,", 2))], given("0.7)),", 3)]
    a, b, gain, c = given("the scores are", 4)
    ties = [lambda x: a - x - b, lambda x: gain * x + c - b, lambda x: a - x - (gain * x + c)]
    x, p = given("has the features", 2), given("her the probabilities", 3)
    residuals, (classes, features) = p - np.eye(3)[1], given("#ask[With", 2)
    printed = given("cycle bus", 2, 3)
    return [
        [[[exp(z), exp(z).sum(), softmax(z)] for z in scores], softmax(given("for the scores", 3))],
        [root(tie) for tie in ties],
        [np.eye(3)[1], residuals, np.outer(x, residuals), -log(p[1]), classes * (features + 1)],
        [printed.sum(axis=1), 1 - printed[1].max()],
    ]


def sheet_13(given):
    members = ["(101, 2021", "(101, 2022", "(102, 2021", "(103, 2021", "(104, 2022"]
    ages, (w, se) = array([*map(given, members)]), given("interval fee", 2)
    step, p, size = given("a fee that is"), given("[Mean $p$]", 4), given("bins of")
    return [
        [mean(ages), mean(ages[ages < 120]), np.eye(3)[:, 1:]],
        [-step * w, 2 * step * se, exp(-step * (w + array([0, 2, -2]) * se))],
        [given('of 50",', 4) / size, p[-1] * size],
    ]


def sheet_14(given):
    jobs = array([[given(f"{a}, {b}", 2) for b in ("North", "South")] for a in ("Easy", "Hard")])
    both, fuels = (
        jobs.sum(axis=0),
        given("intercept") * array([1, given("diesel"), given("electric")]),
    )
    ratios = [sm.stats.Table2x2(table).oddsratio for table in (*jobs, both)]
    mixes = by_row(jobs[1].sum(axis=1), both[:, 0]) / both.sum(axis=1, keepdims=True)
    totals, shares = by_row(both, both[:, 0] / both[:, 1]), jobs[..., 0] / jobs.sum(axis=2)
    town, (rows, without, with_fuel) = (
        odds(np.divide(*given("a town", 2, 2).T)),
        given("#ask[On", 3),
    )
    test = [2 * rows * (without - with_fuel), 3 - 1, chi2.isf(1 / given("One time in"), 2)]
    return [
        [odds(shares), totals, ratios, shares.T, mixes],
        [by_row(fuels, risk(fuels)), fuels[1], fuels[[0, 2]] / fuels[1], test],
        [town, given("and one in") * town, town[0] / town[1]],
    ]


def sheet_15(given):
    X = array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1]])
    w = log([*given("exp(weight)", 3), np.divide(*given("which is", 2))])
    p, plain, x = expit(X @ w), exp(w[:3].sum()), given("the score at", 4)
    intercept, bend, minus_knot = given("the score is", 3)
    z = intercept + x + bend * np.maximum(x + minus_knot, 0)
    deviances = given('"Deviance"', 3)
    aic = deviances + 2 * given('"Weights"', 3)
    return [
        [odds(p), p, p[1::2] - p[::2], odds(p[1::2]) / odds(p[::2]), plain, risk(plain)],
        [z, (np.diff(z) / np.diff(x))[:2]],
        [aic, deviances[1] - deviances[2], given("student tests", 2).prod()],
    ]


def firth(events, rows):
    def cost(p):
        return -events * log(p) - (rows - events) * log(1 - p) - log(rows * p * (1 - p)) / 2

    return minimize_scalar(cost, bounds=(0, 1), options={"xatol": 1e-9}).x


def sheet_16(given):
    place = np.arange(1, given("Among") + 1)
    y, terms = np.isin(place, given("in places", 4)), given("terms are", 3, 2)
    scores = (metrics.precision_score, metrics.recall_score)
    curve = [[score(y, place <= top) for top in given("the top", 4)] for score in scores]
    people, _, with_gap, without, others = given("#ask[Of", 5)
    (copies, p), groups = given("trains on", 2), given("probability for", 2, 2)
    sums = terms.sum(axis=1)
    return [
        [np.median(given("ages are", 5)), (with_gap + without) / people, without / others],
        [curve, y.mean(), odds(p), odds(p) / copies, risk(odds(p) / copies)],
        [firth(*groups[0]), firth(*groups[1]), np.divide(*groups[1])],
        [terms[1:] ** 2, np.sum(terms**2), sums[1:], sums @ sums],
    ]


def exam_1(given):
    (c, b), goal = given("Its score is", 2), given("a probability of")
    z, w = c + given("has done", 2) @ [1, b], given("the weights", 2)
    x, y = array([given(f'("{row}"', 2) for row in "DEFG"]).T
    rows, rate = model(y, x), given("at learning rate")
    p, sums, total = rows.predict(w), -rows.score(w), -rows.loglike(w)
    table = by_row(p, loss(p, y), p - y, (p - y) * x)
    truth, flagged = np.repeat(
        [[0, 0, 1, 1], [0, 1, 0, 1]], given('"Honest"', 4).astype(int), axis=1
    )
    scores = [metrics.accuracy_score, metrics.precision_score, metrics.recall_score]
    auc, k = metrics.roc_auc_score([1, 1, 0, 0, 0], given("Two frauds", 5)), given("the price of")
    centre, spread, w0, w1, new = given("has mean", 5)
    raw = np.polyfit([centre, centre + spread], [w0, w0 + w1], 1)
    level = round(logit(given("on which")), 1)
    first = [z, expit(z), z >= 0, line(c, 1, b), line(c - level, 1, b)[0]]
    judged = [[score(truth, flagged) for score in scores], 1 - truth.mean()]
    return [
        [first, odds(goal), logit(goal), expit(2 * z)],
        [table, total / 4, log(2), sums, by_row(-rate * sums / 4, w - rate * sums / 4)],
        [(new - centre) / spread, np.polyval(raw, new), raw],
        [judged, root(lambda p: k * p - (1 - p)), 6 * auc - 3, 6 * auc, auc],
    ]


def exam_2(given):
    p, counts = softmax([*log(given("has the scores", 2)), 0]), given("Weak at", 8).astype(int)
    y, tutor, strong = np.repeat([[1, 0] * 4, [1, 1, 0, 0] * 2, [0] * 4 + [1] * 4], counts, axis=1)
    small = model(y, tutor, strong).fit(disp=0)
    large = model(y, tutor, strong, tutor * strong).fit(disp=0)
    factors = exp(large.params)
    ratios = [factors[1], factors[1] * factors[3], y @ tutor, y @ (1 - tutor)]
    w, pull = given("the weights", 3), given("With $lambda") / given("trained on")
    sizes, slopes = given("Two shards", 2, 2)
    weight, se = given("has the weight", 2) * given("ratio per")
    real_risk = risk(odds(given("gives a visit")) / given("We used"))
    return [
        [np.polyval(w[::-1], range(5)), pull / 2 * w[1:] @ w[1:], pull * w * [0, 1, 1]],
        [np.average(slopes, weights=sizes), newton(labels(*given("Of its", 2)[::-1]), 0)],
        [p, -log(p[1]), p - np.eye(3)[int(given("true class"))]],
        [weight, se, exp(weight + array([0, -2, 2]) * se)],
        [ratios, factors, 2 * (large.llf - small.llf), large.aic - small.aic],
        [real_risk, given("We tried", 2).prod(), firth(0, given("One ward"))],
    ]
