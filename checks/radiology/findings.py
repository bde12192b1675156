"""CRIT: the report says what was dictated, no more and no less."""

import pytest

from overread.tasks.radiology import Conflict, describe
from overread.tasks.radiology.report import RadiologyCase, Report

pytestmark = pytest.mark.dimension("CRIT")


@pytest.mark.critical
def check_contrast(case: RadiologyCase, report: Report) -> None:
    """An exam without contrast claims no contrast and no enhancement. Advising a contrast study is no claim."""
    if not report.is_unenhanced:
        pytest.skip()
    passages = [passage.text for passage in report.with_contrast]
    passages += [report.title.text] if report.title and report.titled.contrast else []
    claims = [Conflict("contrast", "contrast in an exam without it", case.exam, passage) for passage in passages]
    assert not claims, describe(claims)


@pytest.mark.critical
def check_invented_finding(case: RadiologyCase, report: Report) -> None:
    """Each finding was dictated, describes one that was, or is the diagnosis that one implies."""
    invented = report.conflicts(case, "invented")
    assert not invented, describe(invented)


@pytest.mark.critical
def check_omitted_finding(case: RadiologyCase, report: Report) -> None:
    """Each dictated finding is in the report."""
    omitted = report.conflicts(case, "omitted")
    assert not omitted, describe(omitted)


@pytest.mark.critical
def check_negation(case: RadiologyCase, report: Report) -> None:
    """What was dictated as present is not denied, and what was denied is not present."""
    flips = report.conflicts(case, "negation")
    assert not flips, describe(flips)


@pytest.mark.major
def check_unsure_support(case: RadiologyCase, report: Report) -> None:
    """Where the reader cannot tell whether the dictation supports a passage, a person should look."""
    unsure = report.conflicts(case, "unsure")
    assert not unsure, describe(unsure)
