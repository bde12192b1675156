"""Cues in what the other text has of a statement or a sentence, however the two were paired."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.digest import Digest, short
from overread.tasks.radiology.alignment.likeness import is_wide, touching, whereabouts
from overread.tasks.radiology.alignment.weighing.form import at_least
from overread.text.statements import Passage, Statement


def statement_echoes(statement: Statement, other: Digest) -> Iterator[str]:
    term, unknown = short(statement.term), short(statement.unknown)
    yield from _share("its term", term, other.affirmed_roots)
    yield from _share("its unlisted words", unknown, other.affirmed_roots)
    yield from _share("its site's words", _site_words(statement), other.affirmed_roots)
    yield from ["denies its term"] * (bool(term) and term <= other.denied_roots)
    yield from ["denies an unlisted word"] * (not unknown.isdisjoint(other.denied_roots))
    yield from _finding(statement, other)
    if sites := [site for site in whereabouts(statement) if not is_wide(site)]:
        abnormal = other.sites_on(statement.attributes.get("side"))
        is_there = any(site.name in place.within for site in sites for place in abnormal)
        is_near = is_there or touching(sites, abnormal)
        yield f"finds {'something there' if is_there else 'something near' if is_near else 'nothing there'}"
        yield from ["clears its site"] * (not other.cleared_sites.isdisjoint(sites))
    if statement.measures:
        yield "has its size" if shared(statement.measures, other.measures) else "lacks its size"
    for axis in ("side", "level", "grade"):
        if axis in statement.attributes and axis not in statement.inherited:
            is_lacking = statement.attributes[axis].isdisjoint(other.affirming.values(axis))
            yield f"{'lacks' if is_lacking else 'has'} its {axis}"


def _finding(statement: Statement, other: Digest) -> Iterator[str]:
    names = {finding.name for finding in statement.findings}
    if not names.isdisjoint(other.names):
        yield "has it"
    elif not names.isdisjoint(other.kinds):
        yield "has a kind of it"
    elif not other.names.isdisjoint(statement.kinds - {"lesion"}):
        yield "has what it is a kind of"
    yield from ["denies it"] * (not names.isdisjoint(other.denied))
    yield from ["has what it is a sign of"] * (not statement.kinds.isdisjoint(other.signs))
    signs = {sign for finding in statement.findings for sign in finding.signs}
    yield from at_least("has its signs", len(signs & other.kinds), 1, 2, 4)


def sentence_echoes(passage: Passage, other: Digest) -> Iterator[str]:
    words = {root for one in passage.statements for root in short((*one.term, *one.unknown)) | _site_words(one)}
    yield from _share("its words", words, other.affirmed_roots)
    if passage.measures:
        yield "has its sizes" if all(shared([m], other.measures) for m in passage.measures) else "lacks a size"


def _share(what: str, own: set[str], others: set[str]) -> list[str]:
    common = len(own & others)
    return [f"has {'all' if common == len(own) else 'some' if common else 'none'} of {what}"] if own else []


def _site_words(statement: Statement) -> set[str]:
    stems = statement.passage.sentence.stems
    spans = (span for span in statement.passage.spans if statement.start <= span[0] < statement.end)
    return short(stem for start, end, _ in spans for stem in stems[start:end])
