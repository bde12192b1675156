"""Errors that show when the dictation, the findings and the conclusion are compared whole."""

import pytest

from tests.tasks.radiology.reports import EN, PT, brief, critical, failed

CHANGES = {
    "a neighbouring site": (
        brief(
            EN,
            "ct abdomen w/o",
            "Sigmoid volvulus. No free air.",
            "The sigmoid colon is twisted into a volvulus. There is no free air.",
            "Sigmoid volvulus.",
        ),
        [("sigmoid colon", "transverse colon"), ("Sigmoid volvulus", "Transverse colon volvulus")],
    ),
    "an opposite descriptor": (
        brief(
            PT,
            "tc cranio sc",
            "Esquizencefalia de lábios abertos frontal D.",
            "Esquizencefalia de lábios abertos no lobo frontal direito.",
            "Esquizencefalia frontal direita.",
        ),
        [("abertos", "fechados")],
    ),
    "a denial that lapses beside a like finding": (
        brief(
            EN,
            "mammogram",
            "Vascular calcs L. No suspicious calcs. BI-RADS 2.",
            "Vascular calcifications are present in the left breast.<br>There are no suspicious calcifications.",
            "Benign findings, BI-RADS 2.",
        ),
        [("are no suspicious", "are suspicious")],
    ),
    "a finding that only the conclusion keeps": (
        brief(
            EN,
            "ct head w/o",
            "R frontal skull fracture. Scalp hematoma.",
            "The right frontal bone is fractured.<br>There is a scalp hematoma.",
            "Right frontal skull fracture with a scalp hematoma.",
        ),
        [("is a scalp", "is no scalp")],
    ),
    "a conclusion that is normal in the very respect": (
        brief(
            PT,
            "us abdome",
            "Esplenomegalia, baço 17cm. Colelitíase.",
            "Baço aumentado, com 17 cm.<br>Vesícula biliar com cálculos.",
            "Esplenomegalia.<br>Colelitíase.",
        ),
        [("Esplenomegalia.", "Baço de dimensões normais.")],
    ),
    "a turned trend": (
        brief(
            PT,
            "tc torax sc",
            "Cavidade LSD 2cm (antes 4cm).",
            "A cavidade do lobo superior direito reduziu de 4 cm para 2 cm.",
            "Redução da cavidade no lobo superior direito.",
        ),
        [("Redução da", "Aumento da")],
    ),
    "a mass that a disease without a site does not excuse": (
        brief(
            EN,
            "mri abdomen w/o",
            "Probable hemangioendothelioma: peripheral liver nodules.",
            "Peripheral nodules stud the liver.<br>The pancreas is normal.<br>The spleen is normal.",
            "Liver nodules, probably hemangioendothelioma.",
        ),
        [("The pancreas is normal", "A solid mass lies in the tail of the pancreas")],
    ),
}


@pytest.mark.parametrize(("example", "edits"), CHANGES.values(), ids=CHANGES)
def test_the_change_fails_where_the_right_report_does_not(example, edits):
    assert critical(example.grade()) == set()
    assert critical(example.grade(*edits))


RIGHT = [
    brief(
        EN,
        "ct chest w/o",
        "RUL 24mm nodule, LLL 9mm nodule. No cavitation.",
        "Right upper lobe nodule of 24 mm, left lower lobe nodule of 9 mm. Neither nodule shows cavitation.",
        "Two lung nodules.",
    ),
    brief(
        EN,
        "xr shoulder",
        "High riding R humeral head, AHI 3mm (6mm in 2020).",
        "The right humeral head rides high, with an acromiohumeral interval of 3 mm, from 6 mm in 2020.",
        "Progressive superior migration of the right humeral head.",
    ),
    brief(
        PT,
        "tc abdome cc",
        "Cisto complexo RE 3,7cm, Bosniak IV, era IIF.",
        "Cisto complexo de 3,7 cm no rim esquerdo, antes classificado como Bosniak IIF.",
        "Cisto renal esquerdo Bosniak IV.",
    ),
    brief(
        PT,
        "us abdome",
        "Hepatectomia D por metástase colorretal. Ascite leve.",
        "Hepatectomia direita.<br>Ascite leve.",
        "Ascite leve.",
    ),
    brief(
        PT,
        "us tireoide",
        "Área hipoecogênica LD 2cm, fluxo reduzido.",
        "Área hipoecogênica e hipovascular de 2 cm no lobo direito.",
        "Área hipoecogênica no lobo direito.",
    ),
]


@pytest.mark.parametrize("example", RIGHT, ids=lambda example: example.dictation)
def test_a_right_report_fails_nothing(example):
    record = example.grade()
    assert critical(record) == set(), failed(record)
