"""Paragraphs of methods and results. Each sentence is written only if that is what was done."""

from collections.abc import Iterator

import numpy as np

from coursekit.study.odds import TOO_FEW_CASES, OddsRatios
from coursekit.study.showing import counted, quoted
from coursekit.study.testing import HeldBack
from coursekit.tables.table import Table

MOST_RESULTS = 12


def about_the_data(data: Table, formula: str | None, odds: OddsRatios) -> Iterator[str]:
    on = f"the formula {formula.strip()!r}" if formula else quoted(data.rows.columns)
    yield (
        f"We modelled {data.target!r} ({data.classes[1]!r} against {data.classes[0]!r}) by "
        f"logistic regression on {on}."
    )
    references = odds.table.index[odds.table["compared"] == "reference"]
    if len(references):
        verb = "level was" if len(references) == 1 else "levels were"
        yield f"The reference {verb} {quoted(references)}."
    if odds.codes:
        yield f"We fitted one slope, and not categories, to {'; '.join(odds.codes.values())}."
    for column in data.plan:
        if column.missing and column.name in [data.target, *data.rows]:
            codes = " and ".join(map(str, column.missing))
            yield f"In {column.name!r}, we read {codes} as missing."

    labelled, gaps = data.labels.notna().to_numpy(), data.rows[data.used].isna()
    reasons = {"outcome": (~labelled).sum(), "predictor": (labelled & ~data.used).sum()}
    left_out = " and ".join(f"{n:,} with a missing {what}" for what, n in reasons.items() if n)
    used = f"{len(data.y):,} rows" + f" from {counted(odds.case_count, 'case')}" * odds.repeats
    yield (
        f"Of {len(labelled):,} rows, we left out {left_out}, and analysed {used}"
        if left_out
        else f"We analysed all {used}"
    ) + f"; the outcome was {data.classes[1]!r} in {counted(int(data.y.sum()), 'row')}."
    for role, action in (
        ("number", "replaced by the median, and then treated as if measured"),
        ("category", "treated as a category of their own"),
    ):
        if names := [name for name in gaps if gaps[name].any() and data.plan[name].role == role]:
            rows = counted(int(gaps[names].any(axis=1).sum()), "row")
            yield f"Missing values of {quoted(names)} ({rows}) were {action}."


def about_the_fit(data: Table, odds: OddsRatios) -> Iterator[str]:
    model = odds.model
    if model.set_aside:
        names = quoted(model.design.names[j] for j in model.set_aside)
        yield f"We dropped {names} as collinear with the model's other columns."
    if model.method == "penalty":
        yield (
            "The model had at least as many weights as rows, so we used a ridge penalty (λ = 1, "
            "on standardized columns), and report no confidence intervals."
        )
        return
    is_firth = model.method == "Firth"
    yield (
        "Separation left no finite maximum-likelihood estimate, so we used Firth's correction "
        "for all the weights."
        if is_firth
        else "We estimated the weights by maximum likelihood."
    )
    errors = "model-based standard errors, which treat the rows as independent"
    if odds.repeats:
        errors = f"standard errors that are cluster-robust by {data.plan.ids!r}"
        if odds.few_cases:
            degrees = counted(odds.case_count - 1, "degree")
            errors += (
                f", with Mancl and DeRouen's correction and Student's t on {degrees} of freedom"
            )
        errors += ", or model-based errors where those were larger" * is_firth
    if odds.table["p-value"].notna().any():
        yield f"Wald 95% confidence intervals and two-sided p-values used {errors}."
    if odds.withheld:
        yield f"We give no interval where a group compared had fewer than {TOO_FEW_CASES} cases."


def about_the_test(data: Table, odds: OddsRatios, folds: int) -> Iterator[str]:
    yield (
        f"We predicted each row by {folds}-fold cross-validation, stratified by outcome"
        + ", with each case's rows in one fold" * odds.repeats
        + ", and with the medians taken from the training folds" * bool(np.isnan(data.X).any())
        + "."
    )
    if odds.model.design.learned:
        yield "The formula's transformations were defined once, from the predictors of all rows."
    yield (
        "The AUC is that of the pooled predictions. Its interval is Wilson's, from DeLong's "
        f"variance{', clustered by case' * odds.repeats}, raised by at most as much again to "
        "allow for the variation of training."
    )


def results(data: Table, odds: OddsRatios, test: HeldBack) -> Iterator[str]:
    """Only the odds ratios that can be read alone: none of a product or mixed with another."""
    model, lines = odds.model, odds.in_words()
    mixed = {j for sources in model.set_aside.values() for j in sources}
    alone = [t for t in model.design.terms if t.features.isdisjoint(odds.joined)]
    names = [model.design.names[j] for t in alone for j in t.positions if j not in mixed]
    lines = lines[lines["odds ratio"] != ""]
    stated = lines[lines.index.isin(names) & (lines["95% interval"] != "")].head(MOST_RESULTS)
    if len(stated):
        columns = stated[["compared", "odds ratio", "95% interval"]].itertuples()
        ratios = "; ".join(
            f"{name} ({how}), {ratio} ({ends})" for name, how, ratio, ends in columns
        )
        kind = "adjusted odds" if len(model.design.features) > 1 else "odds"
        yield f"The {kind} ratios of {data.classes[1]!r}, with 95% intervals, were: {ratios}."
    if len(stated) < len(lines):
        yield "The table gives the odds ratios that are not stated here."
    yield "The cross-validated AUC was {:.3f} (95% interval {:.3f} to {:.3f}).".format(*test.auc())
