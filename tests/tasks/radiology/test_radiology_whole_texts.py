"""The rules that compare whole texts, or tie two sentences by a size, notice their error and not the right report."""

import pytest

from tests.tasks.radiology.reports import EN, PT, brief, critical, failed
from tests.tasks.radiology.test_radiology_weights import alignment_of

BREAST = brief(
    EN,
    "mammo bilat",
    "R upper outer hematoma 48mm, was 20mm. No suspicious calcs.",
    "A 48 mm mass, previously 20 mm, in the right upper outer quadrant is a hematoma.\nNo suspicious calcifications.",
    "Enlarging right breast hematoma.",
)
BEXIGA = brief(
    PT,
    "us vias urinarias",
    "Lesão vegetante na bexiga 24mm. Rim D normal. Resíduo 20ml.",
    "Bexiga com lesão vegetante de 24 mm.\nRim direito normal.\nResíduo de 20 ml.",
    "Lesão vegetante vesical.",
)
KIDNEY = brief(
    EN,
    "ct abdomen w",
    "L renal cyst 3cm. s/p R partial nephrectomy for RCC.",
    "A 3 cm cyst is in the left kidney.\nRight partial nephrectomy.\nThe bladder wall is smooth.\nThe liver is normal.",
    "Left renal cyst.\nRight partial nephrectomy without recurrence.",
)
ADRENAIS = brief(
    PT,
    "tc abdome cc",
    "Adrenais aumentadas bilateralmente. Fratura de T8.",
    "Adrenais aumentadas bilateralmente.\nFratura de T8.",
    "Aumento bilateral das adrenais.\nFratura vertebral em T8.",
)


@pytest.mark.parametrize(
    ("example", "edit", "rule"),
    [
        (BREAST, ("upper outer", "lower inner"), "sized, with another address"),
        (BREAST, ("No suspicious calcifications", "Suspicious calcifications are present"), "phrase affirmed"),
        (BREAST, ("Enlarging", "Shrinking"), "against its sizes"),
        (BREAST, ("Enlarging", "Decreasing"), "turned course"),
        (BREAST, ("Enlarging right breast hematoma", "Resolution of the right breast hematoma"), "undictated cure"),
        (BEXIGA, ("Lesão vegetante vesical", "Bexiga de paredes lisas, sem lesões"), "opens with all well"),
        (BEXIGA, ("Lesão vegetante vesical", "Bexiga normal"), "unbacked normal"),
        (BEXIGA, ("Rim direito normal", "Rim direito com cálculos"), "not spared"),
        (KIDNEY, ("The bladder wall is smooth", "A papillary mass projects from the bladder"), "undictated thing"),
        (KIDNEY, ("without recurrence", "with recurrent tumor"), "undictated recurrence"),
        (KIDNEY, ("Left renal cyst", "Left renal cyst. Abscess of the liver"), "cleared site"),
        (ADRENAIS, ("Aumento bilateral das adrenais", "Aumento isolado da adrenal esquerda"), "only one side"),
        (ADRENAIS, ("vertebral em T8", "vertebral em T11"), "unbacked address"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_rule_notices_the_edit_and_it_fails(example, edit, rule):
    def rules(html):
        found = alignment_of(example.row, html).suspicions
        return {one.rule for one in found} | {cue.removeprefix("also: ") for one in found for cue in one.cues}

    assert rule in rules(example.html.replace(*edit)) - rules(example.html)
    assert critical(example.grade()) == set(), failed(example.grade())
    assert critical(example.grade(edit))


@pytest.mark.parametrize(
    "example",
    [
        brief(EN, "xr knee", "s/p joint washout. Effusion.", "Effusion after surgical washout.", "Knee effusion."),
        brief(PT, "rx joelho", "Derrame após lavagem articular.", "Derrame após lavagem articular.", "Derrame."),
    ],
    ids=lambda example: example.locale,
)
def test_a_surgical_washout_is_no_contrast(example):
    assert "contrast" not in critical(example.grade())
    assert "contrast" in critical(example.but(technique="Gadolinium. Gadolínio.").grade())


@pytest.mark.parametrize(
    ("example", "finding", "summary"),
    [
        (KIDNEY, "The spleen is enlarged.", "Splenomegaly."),
        (BEXIGA, "Próstata com nódulo hipoecoico.", "Nódulo prostático."),
    ],
    ids=[EN, PT],
)
def test_an_invention_that_also_opens_the_conclusion_fails(example, finding, summary):
    wrong = example.but(findings=f"{example.findings}\n{finding}", conclusion=f"{summary}\n{example.conclusion}")
    assert "invented_finding" in critical(wrong.grade())
