"""Denials, sites, sizes and classes go to the finding that they are said of."""

import pytest

from overread.text.reader import bundled_reader

EN, PT = "en-US", "pt-BR"


def read(locale, text, *regions):
    passages = bundled_reader(locale).read_dictation([text], frozenset(regions), [])
    return [statement for passage in passages for statement in passage.statements]


def of(kind, locale, text, *regions):
    return [s for s in read(locale, text, *regions) if s.findings and kind in s.kinds]


def sites(statements):
    return {name for statement in statements for site in statement.sites for name in site.within}


@pytest.mark.parametrize(
    ("locale", "text", "kind", "is_positive"),
    [
        (EN, "The cyst has shrunk, and the effusion has resolved.", "cyst", True),
        (PT, "O cisto diminuiu, e o derrame desapareceu.", "cyst", True),
        (EN, "The cyst is unlikely to be symptomatic.", "cyst", True),
        (EN, "It is nothing more than a cyst.", "cyst", True),
        (EN, "The stone has not led to dilatation.", "dilatation", False),
        (EN, "Lytic lesion with a risk of fracture.", "fracture", False),
        (PT, "Ascite não.", "ascites", False),
        (PT, "Nódulo, sem calcificação, desloca a traqueia e comprime o esôfago.", "compression", True),
        (EN, "No edema at L3-4, retrolisthesis.", "retrolisthesis", True),
        (EN, "Undisplaced fracture.", "displacement", False),
        (EN, "A nodule, not seen in 2022.", "nodule", True),
        (PT, "Nódulo, ausente no estudo precedente.", "nodule", True),
        (EN, "The ureters are stone-free.", "calculus", False),
        (EN, "A hematoma without contrast extravasation.", "extravasation", False),
        (EN, "Prior atelectasis (6/2) resolved.", "atelectasis", False),
        (EN, "No callus, probable nonunion.", "nonunion", True),
        (EN, "The joint is free of gas.", "gas", False),
        (EN, "No abscess after splenectomy.", "postoperative", True),
        (PT, "Sem abscesso após esplenectomia.", "postoperative", True),
    ],
)
def test_the_reach_of_a_denial(locale, text, kind, is_positive):
    assert {statement.positive for statement in of(kind, locale, text)} == {is_positive}


@pytest.mark.parametrize(
    ("locale", "text", "kind", "own", "other"),
    [
        (EN, "Pancreatic cyst behind the stomach.", "cyst", "pancreas", "stomach"),
        (PT, "Cisto pancreático junto ao estômago.", "cyst", "pancreas", "stomach"),
        (PT, "Massa duodenal, a 3 cm do estômago.", "mass", "duodenum", "stomach"),
        (EN, "Hepatic mass sparing the gallbladder.", "mass", "liver", "gallbladder"),
        (EN, "A cyst with debris in the spleen.", "cyst", "spleen", "liver"),
        (PT, "Um nódulo, sem realce, ocupa o baço.", "nodule", "spleen", "liver"),
        (EN, "No splenic or pancreatic mass.", "mass", "spleen", "liver"),
        (EN, "Splenic cyst with a tuft.", "cyst", "spleen", "hand"),
    ],
)
def test_whose_site_it_is(locale, text, kind, own, other):
    found = sites(of(kind, locale, text, "abdomen"))
    assert own in found
    assert other not in found


def test_a_parietal_mass_is_in_the_brain_unless_it_is_bony():
    assert "bone" not in sites(of("mass", EN, "Parietal mass.", "head", "brain", "skull"))
    assert "brain" not in sites(of("fracture", EN, "Parietal fracture.", "head", "brain", "skull"))


@pytest.mark.parametrize(
    ("locale", "text", "axis", "expected"),
    [
        (EN, "Liver cysts seg V 9 mm and III 5 mm.", "segment", {5: 9, 3: 5}),
        (PT, "Cistos hepáticos seg V 9 mm e III 5 mm.", "segment", {5: 9, 3: 5}),
        (EN, "Cysts: right kidney 9 mm; left kidney 5 mm.", "side", {"right": 9, "left": 5}),
        (EN, "Cysts on the right and on the left, 9 mm and 5 mm respectively.", "side", {"right": 9, "left": 5}),
    ],
)
def test_each_item_has_its_size(locale, text, axis, expected):
    cysts = of("cyst", locale, text, "abdomen")
    assert {value: s.measures[0].values[0] for s in cysts for value in s.attributes[axis]} == expected


@pytest.mark.parametrize(
    ("locale", "text", "axis", "value"),
    [
        (EN, "Laryngeal carcinoma with invasion, T3.", "T stage", "3"),
        (PT, "Neoplasia glótica T2 N0.", "T stage", "2"),
        (PT, "Hemorragia, Fisher modificado 2.", "Fisher", "2"),
        (PT, "Oclusão, TASC D.", "Tasc", "d"),
        (EN, "Effusions, L > R.", "dominant", "left"),
    ],
)
def test_values(locale, text, axis, value):
    assert any(statement.has(axis, value) for statement in read(locale, text, "neck"))


def test_a_size_before_a_denial_is_not_denied():
    assert [s.positive for s in read(EN, "Splenic zorb 9 mm, no hemorrhage.", "abdomen") if s.measures] == [True]


def test_a_vein_that_compresses_is_normal():
    assert not any(s.positive for s in read(EN, "The popliteal vein compresses.", "vein", "lower_limb"))


def test_a_denied_site_is_not_the_findings():
    assert "liver" not in sites(of("mass", EN, "Gastric mass, not into the liver.", "abdomen"))
    assert "liver" not in sites(of("mass", PT, "Massa gástrica, sem contato com o fígado.", "abdomen"))


def test_a_subject_is_where_its_verb_acts():
    assert "spleen" in sites(of("mass", EN, "A mass deforms the spleen.", "abdomen"))


def test_a_numeral_after_a_disease_is_its_class():
    assert of("sprain", EN, "Sprain II.", "knee")[0].has("class", "2")


def test_a_distal_shaft_is_not_the_middle():
    assert of("fracture", EN, "Distal shaft fracture.", "lower_limb")[0].has("length", "distal")
