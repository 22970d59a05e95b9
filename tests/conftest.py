import os
from pathlib import Path

import pytest
from hypothesis import settings

import helpers

settings.register_profile("course", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("course")


@pytest.fixture(scope="session")
def tumors():
    return helpers.load_tumors()


@pytest.fixture(scope="session")
def published():
    """The folder of well-known data files that we may test on but not redistribute."""
    if not os.environ.get("LOGREG_PUBLISHED"):
        pytest.skip("LOGREG_PUBLISHED does not name a folder of published data files")
    return Path(os.environ["LOGREG_PUBLISHED"])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """With LOGREG_NO_SKIPS set, as in CI, a missing browser or tool is a failure."""
    report = yield
    optional = "published" in getattr(item, "fixturenames", ())
    if report.skipped and os.environ.get("LOGREG_NO_SKIPS") and not optional:
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr[2]}"
    return report
