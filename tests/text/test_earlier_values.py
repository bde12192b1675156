"""What an earlier exam found is told from what this one finds."""

import pytest

from tests.text.test_attachment import EN, PT, of, read


def values(locale, text, *axes):
    return {value for s in read(locale, text) for axis in axes for value in s.attributes.get(axis, ())}


@pytest.mark.parametrize(
    ("locale", "text", "present"),
    [
        (EN, "BI-RADS 2, downgraded from BI-RADS 3.", "2"),
        (EN, "Cyst, Bosniak III, previously Bosniak II.", "3"),
        (EN, "Cyst, Bosniak III (type II in 2020).", "3"),
        (EN, "It has gone from BI-RADS 3 to BI-RADS 4.", "4"),
        (PT, "Nódulo BI-RADS 4, anteriormente BI-RADS 3.", "4"),
        (PT, "O cisto passou de Bosniak II para Bosniak III.", "3"),
        (PT, "Cisto Bosniak III, era tipo II.", "3"),
    ],
)
def test_only_the_present_class_is_read(locale, text, present):
    assert values(locale, text, "BI-RADS", "Bosniak", "class") == {present}


@pytest.mark.parametrize(
    ("locale", "text"),
    [(EN, "Mild hydronephrosis, previously severe."), (PT, "Hidronefrose leve, antes acentuada.")],
)
def test_only_the_present_grade_is_read(locale, text):
    assert values(locale, text, "grade") == {"1"}


def test_a_report_in_the_past_tense_keeps_its_grades():
    assert values(EN, "The effusion was mild and the edema was severe.", "grade") == {"1", "3"}


@pytest.mark.parametrize(
    ("locale", "text"),
    [
        (EN, "Cyst 12 mm (9 mm on CT)."),
        (EN, "Cyst 12 mm, initially 9 mm."),
        (PT, "Cisto de 12 mm (há 5 dias, 9 mm)."),
        (PT, "Cisto de 12 mm, pré-op 9 mm."),
    ],
)
def test_an_earlier_size(locale, text):
    sizes = read(locale, text)[0].passage.measures
    assert {size.values[0]: size.prior for size in sizes if size.kind == "length"} == {12: False, 9: True}


@pytest.mark.parametrize(
    ("locale", "text", "kind"),
    [
        (EN, "Wedge fracture of T7, 40% loss.", "fracture"),
        (EN, "Dilated left ventricle, ejection fraction 32% (41% in 2022).", "dilatation"),
        (PT, "Submandibulares atróficas, menores que em 2021.", "atrophy"),
    ],
)
def test_less_is_not_always_better(locale, text, kind):
    assert [s.attributes.get("trend") == {"better"} for s in of(kind, locale, text)][:1] == [False]


@pytest.mark.parametrize(
    ("locale", "text", "kind", "is_positive"),
    [
        (EN, "Calcifications, absent from earlier mammograms.", "calcification", True),
        (EN, "The aorta is normal, and no lymph node is enlarged.", "enlargement", False),
        (PT, "Nódulo que, na falta de resposta, aponta para carcinoma.", "carcinoma", True),
        (EN, "Osteonecrosis, without collapse, and a bone infarct.", "infarct", True),
        (PT, "Lesão lítica, sem matriz calcificada, que causa afilamento cortical.", "thinning", True),
        (PT, "Material ecogênico que não produz sombra acústica.", "shadowing", False),
        (PT, "Fratura subcondral, sem que haja colapso.", "collapse", False),
    ],
)
def test_where_a_denial_ends(locale, text, kind, is_positive):
    assert {statement.positive for statement in of(kind, locale, text)} == {is_positive}
