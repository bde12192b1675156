"""Cues in how a statement or a sentence is written, and how well it was understood."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import KINDS
from overread.tasks.radiology.alignment.likeness import is_a_thing, is_unlisted, is_wide, touching
from overread.text.lexicon import RANKS
from overread.text.statements import Passage, Statement
from overread.text.wordlists import roots

_BROAD = frozenset(
    ("postoperative", "device", "variant", "lesion", "mass", "neoplasm", "malignancy", "inflammation", "infection")
) | {"fracture", "degeneration"}
_QUALIFIERS = frozenset(("side", "level", "grade", "trend", "age", "nature", "extent", "number"))
_OBLIQUE = frozenset(("modifier", "landmark", "history", "past", "advice", "composed", "verb", "called normal"))
_TONES = frozenset(("history", "symptom", "past", "advice", "inferred", "respectively", "contralateral", "same"))


def at_least(name: str, count: int, *steps: int) -> list[str]:
    return [f"{name} {step}+" for step in steps if count >= step]


def is_plain(statement: Statement) -> bool:
    """It names a finding, in words that are all listed, and takes nothing from its neighbours."""
    is_whole = not statement.unknown and statement.inherited <= {"side"} and statement.roles.isdisjoint(_OBLIQUE)
    return bool(statement.findings) and is_whole and len(statement.sites) < 3 and not is_unlisted(statement)


def statement_form(statement: Statement, regions: frozenset[str]) -> Iterator[str]:
    """`regions` are the exam's."""
    yield statement.polarity
    yield from ["plain"] * is_plain(statement)
    yield from (f"role {role}" for role in statement.roles - {"plain"})
    yield from _finding(statement, regions)
    yield from _site(statement, regions)
    for axis in statement.attributes:
        if axis in _QUALIFIERS or axis not in KINDS:
            yield f"{'inherits' if axis in statement.inherited else 'has'} {axis if axis in KINDS else 'class'}"
    yield from ["bilateral"] * (len(statement.attributes.get("side", ())) > 1)
    yield from (f"measures {measure.kind}" for measure in statement.measures)
    yield from at_least("unlisted words", len(statement.unknown), 1, 2, 3)
    yield from at_least("words", statement.end - statement.start, 3, 6, 10)
    sentence, neighbours = statement.passage.sentence, statement.passage.statements
    twins = [other for other in neighbours if other.start == statement.start and other is not statement]
    yield from ["opens its sentence"] * (statement.start == neighbours[0].start)
    yield from ["one of several sites"] * any(other.term == statement.term for other in twins)
    yield from ["beside its opposite"] * any(other.polarity != statement.polarity for other in twins)
    span = range(statement.start, statement.end)
    yield from ["abbreviated"] * any(sentence.ends[i] - sentence.starts[i] != len(sentence.words[i]) for i in span)


def _finding(statement: Statement, regions: frozenset[str]) -> Iterator[str]:
    if not statement.findings:
        yield "in one respect" if statement.kinds else "no finding"
        return
    finding = statement.findings[0]
    yield RANKS[statement.rank]
    yield from (f"kind of {kind}" for kind in statement.kinds & _BROAD)
    yield from ["a thing"] * is_a_thing(statement) + ["unlisted"] * is_unlisted(statement)
    yield from ["ordinary"] * finding.ordinary + ["clinical"] * finding.clinical
    yield from ["term of several words"] * (len(statement.term) > 1)
    yield from ["describing word"] * is_describing(statement)
    yield from ["long term"] * any(len(word) > 8 for word in statement.term)
    if finding.at:
        yield "implies a site"
        if regions and not any(site.tissue or site.within & regions for site in finding.at):
            yield "foreign to the exam"
        own = [site for site in statement.sites if not site.tissue]
        if own and "site" not in statement.inherited and not touching(own, finding.at):
            yield "foreign to its site"


def is_describing(statement: Statement) -> bool:
    """Its one word is an adjective or a verb: "nodular", "dissected"."""
    sentence, endings = statement.passage.sentence, roots("describing ending")
    span = range(statement.start, statement.end)
    return any([sentence.stems[at]] == statement.term and sentence.words[at].endswith(endings) for at in span)


def _site(statement: Statement, regions: frozenset[str]) -> Iterator[str]:
    sites = statement.sites
    if not sites:
        yield "no site"
        return
    yield "inherits site" if "site" in statement.inherited else "wide site" if all(map(is_wide, sites)) else "has site"
    spans = [start for start, _, _ in statement.passage.spans if statement.start <= start < statement.end]
    yield from ["opens with its site"] * any(start <= statement.start + 1 for start in spans)
    yield from at_least("sites", len(sites), 2, 3)
    if regions and any(not site.tissue and site.within.isdisjoint(regions) for site in sites):
        yield "site outside the exam"
    if any(len(senses) > 1 and senses[0] in sites for _, _, senses in statement.passage.spans):
        yield "ambiguous site"


def sentence_form(passage: Passage) -> Iterator[str]:
    statements = passage.statements
    yield f"in the {passage.section}"
    yield from at_least("statements", len(statements), 2, 3, 5)
    yield from at_least("words", len(passage.sentence.words), 4, 8, 14, 22)
    yield from at_least("unlisted words", len({word for one in statements for word in one.unknown}), 1, 2, 4)
    yield from (f"role {role}" for one in statements for role in one.roles & _TONES)
    yield from ["finds something"] * any(one.positive and bool(one.findings) for one in statements)
    yield from ["denies something"] * any(not one.positive for one in statements)
    yield from ["no site"] * (not passage.sites) + ["follows another"] * (passage.previous is not None)
    yield from ["opens with a number"] * passage.sentence.words[0][0].isdigit()
