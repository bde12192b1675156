"""What a terse dictation leaves to be understood: its sentences, its items and its dates."""

import pytest

from overread import mention
from overread.text.reader import bundled_reader
from tests.text.test_attachment import EN, PT, of, sites


@pytest.mark.parametrize(
    ("locale", "text", "count"),
    [
        (EN, "liver cyst. no stones. mild ascites", 3),
        (EN, "RUL nodule 6mm. mod emphysema. no ptx", 3),
        (EN, "basal opacity, pna? small effusion", 2),
        (EN, "Tear of the post. horn", 1),
        (PT, "TC sem fratura. leve edema", 2),
        (PT, "Calcif. vasculares na pelve", 1),
    ],
)
def test_a_sentence_may_start_with_a_small_letter(locale, text, count):
    assert len(bundled_reader(locale).read_dictation([text], frozenset(), [])) == count


@pytest.mark.parametrize(
    ("locale", "text"),
    [(EN, "Hydroceles b/l. R large. L small."), (PT, "Hidrocele bilateral. Acentuada à D. Leve à E.")],
)
def test_an_item_takes_the_finding_that_heads_it(locale, text):
    graded = {(*s.attributes["side"], *s.attributes["grade"]) for s in of("hydrocele", locale, text)}
    assert graded == {("right", "3"), ("left", "1")}


@pytest.mark.parametrize(
    ("locale", "text", "trend"),
    [
        (EN, "Cyst 14mm, was 9mm.", {"worse"}),
        (EN, "Cyst 9mm (14mm in 2021).", {"better"}),
        (EN, "Cyst 8mm, was 7mm.", {"worse", "stable"}),
        (EN, "Cyst 54mm, was 50mm.", {"worse"}),
        (EN, "The cyst measured 9 mm on the prior study and now 14 mm.", {"worse"}),
        (EN, "Cyst, stable since 2020.", {"stable"}),
        (PT, "O cisto que media 9 mm alcança agora 14 mm.", {"worse"}),
    ],
)
def test_two_dated_sizes_give_a_trend(locale, text, trend):
    assert of("cyst", locale, text)[0].attributes["trend"] == trend


@pytest.mark.parametrize(
    ("text", "kind", "own", "other"),
    [
        ("A mass fills the duodenum and does not extend into the pancreas.", "mass", "duodenum", "pancreas"),
        ("The spleen measures 9 cm, and the liver contains cysts.", "cyst", "liver", "spleen"),
    ],
)
def test_a_second_clause_keeps_its_site_to_itself(text, kind, own, other):
    found = sites(of(kind, EN, text, "abdomen"))
    assert (own in found, other in found) == (True, False)


@pytest.mark.parametrize(
    ("locale", "text", "phrase"), [(EN, "High risk of stroke.", "stroke"), (PT, "Alto risco de queda.", "queda")]
)
def test_a_risk_is_no_denial_in_general_text(locale, text, phrase):
    assert mention(text, phrase, locale=locale) == "uncertain"
