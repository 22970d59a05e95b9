from sklearn.linear_model import LogisticRegression


def scikit_learn(l2, **options):
    """Its model with the course's penalty. Version 1.10 replaces C with alpha = 1/C."""
    if hasattr(LogisticRegression(), "alpha"):
        return LogisticRegression(alpha=l2, **options)
    return LogisticRegression(C=1 / l2, **options)
