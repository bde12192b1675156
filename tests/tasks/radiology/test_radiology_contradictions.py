"""One small edit turns a right report against its dictation, or its conclusion against its own findings."""

import pytest

from overread.tasks.radiology.exam import read_exam
from tests.tasks.radiology.reports import EN, PT
from tests.tasks.radiology.test_radiology_weights import brief, critical

TENDON = brief(
    EN,
    "mri rt ankle w/o",
    "Achilles tendinosis w partial tear. Calcaneal fx.",
    "The Achilles tendon shows tendinosis with a partial tear.\nThe calcaneus is fractured.\nThe talus is normal.",
    "Achilles tendinosis with a partial tear.\nFracture of the calcaneus.",
)
TORCAO = brief(
    PT,
    "us bolsa escrotal doppler",
    "Testículo D aumentado, sem fluxo. Torção.",
    "Testículo direito aumentado, sem fluxo ao Doppler.\nTestículo esquerdo normal.",
    "Torção testicular à direita.",
)
SARCOMA = brief(
    EN,
    "mri lt thigh w/wo",
    "Fatty mass 9cm, thick septa. Liposarcoma.",
    "A 9 cm fatty mass has thick septa.",
    "Fatty mass, consistent with liposarcoma.",
)
NODULO = brief(
    PT,
    "tc torax sc",
    "Nódulo LIE 11mm, era 6mm.",
    "Nódulo de 11 mm no lobo inferior esquerdo, que media 6 mm.",
    "Nódulo pulmonar em crescimento.",
)
NECK = brief(
    EN,
    "ct neck w",
    "R parotid abscess 2cm. R level II adenopathy.",
    "A 2 cm abscess lies in the right parotid.\nLevel II adenopathy is ipsilateral.",
    "Right parotid abscess.",
)
VARIZES = brief(
    PT,
    "us bolsa escrotal",
    "Varicocele E 4mm, D 3mm.",
    "Varicocele bilateral, com veias de 4 mm à esquerda e 3 mm à direita.",
    "Varicocele bilateral, maior à esquerda.",
)
ROTO = brief(PT, "angiotc aorta", "AAA roto 7cm.", "Aneurisma da aorta abdominal roto, de 7 cm.", "Aneurisma roto.")
ASKED = brief(
    EN, "us abdomen", "RLQ pain, r/o appendicitis. Normal.", "The abdominal organs are normal.", "Normal study."
)


@pytest.mark.parametrize(
    ("example", "edit", "checks"),
    [
        (TENDON, ("Achilles tendinosis with", "Achilles tendinosis without"), {"conclusion_contradiction"}),
        (TENDON, ("shows tendinosis with", "shows tendinosis without"), {"negation"}),
        (TENDON, ("Fracture of the calcaneus", "Fracture of the talus"), {"site"}),
        (TENDON, ("Fracture of the calcaneus", "The calcaneus is intact"), {"conclusion_contradiction"}),
        (TORCAO, ("sem fluxo", "com fluxo normal"), {"negation"}),
        (SARCOMA, ("liposarcoma", "lipoma"), {"conclusion_contradiction"}),
        (NODULO, ("em crescimento", "estável"), {"conclusion_contradiction"}),
        (NECK, ("ipsilateral", "contralateral"), {"laterality"}),
        (VARIZES, ("maior à esquerda", "maior à direita"), {"laterality"}),
        (ROTO, (" roto", ""), {"grade"}),
        (ASKED, ("Normal study", "Advanced hepatic steatosis"), {"invented_finding"}),
        (ASKED, ("Normal study", "Acute appendicitis"), {"invented_finding"}),
    ],
    ids=lambda value: value[1] if isinstance(value, tuple) else "",
)
def test_the_edit_fails_and_the_right_report_does_not(example, edit, checks):
    assert critical(example.grade()) == set()
    assert checks <= critical(example.grade(edit))


@pytest.mark.parametrize(
    "advice",
    ["If a stress injury is suspected, CT is advised.", "Correlate clinically; contrast-enhanced MRI could show more."],
)
def test_advice_claims_nothing(advice):
    assert critical(TENDON.but(conclusion=f"{TENDON.conclusion}\n{advice}").grade()) == set()


@pytest.mark.parametrize(("locale", "exam"), [(EN, "xr pelvis, prostate ca"), (PT, "rx bacia ca de próstata")])
def test_the_organ_of_a_known_cancer_is_no_region_of_the_exam(locale, exam):
    assert "prostate" not in read_exam(exam, locale).regions
    assert read_exam(exam, locale).regions
