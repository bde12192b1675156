"""One word in place of another, seen a sentence at a time.

A sentence about a dictated finding has a value that the dictation has nowhere, and the value that was dictated is
nowhere in the section. That is a change, however the two sentences were parsed.
"""

from collections.abc import Container, Iterator

from overread.tasks.radiology.alignment.attributes import KINDS, comparable, reach, spell, value_on
from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.likeness import (
    DESCRIBES,
    are_of_a_sort,
    are_rivals,
    is_spelled_in,
    is_wide,
    narrowest,
    touching,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scope import is_of_the_heart
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.lexicon import Site
from overread.text.scales import UNNAMED
from overread.text.statements import NORMAL, Passage, Statement
from overread.text.vocabulary import Values

# Latin and Greek, and so the same in both languages but for a letter.
_OPPOSITES = (("intra", "extra"), ("supra", "infra"), ("hyper", "hypo"), ("hiper", "hipo"), ("antero", "retro"))
OPPOSITE = {one: other for pair in _OPPOSITES for one, other in (pair, pair[::-1])}
_NOT_SOLID = frozenset(("cyst", "ground_glass", "ground_glass_nodule"))
_PREFIXES = tuple(OPPOSITE)
_ADDRESSES = ("level", "segment", "station", "clock", "ordinal", UNNAMED)
_LOOSE = frozenset(("age", "trend", "nature", "margin", "content", "texture", "number", "dominant"))


def substitutions(dictation: Digest, matching: Matching) -> Iterator[Suspicion]:
    about = {
        (claim.passage, pair.dictated.passage): None
        for claim, pair in matching.chosen.items()
        if pair.relation >= DESCRIBES and "advice" not in claim.roles and "history" not in pair.dictated.roles
    }
    abnormal = matching.digest.affirming
    for passage in (passage for passage in abnormal.passages if "level" in passage.attributes):
        for source in dictation.passages if any(prefixed(passage)) else ():
            if passage.attributes["level"] == source.attributes.get("level"):
                about.setdefault((passage, source))
    for passage, source in about:
        for find in (_values, _sites, _opposites, _textures):
            for problem, kind in find(passage, source, dictation, abnormal):
                yield Suspicion("replaced", kind, problem, source, passage, (f"by {find.__name__.strip('_')}",))


def _own(passage: Passage, axis: str) -> Values:
    claims = (
        s
        for s in passage.statements
        if s.positive and axis not in s.inherited and (s.measures or "called normal" not in s.roles)
    )
    return frozenset().union(*(value_on(claim.attributes, axis) for claim in claims))


def _values(passage: Passage, source: Passage, dictation: Digest, section: Digest) -> Iterator[tuple[str, str]]:
    for axis in passage.attributes:
        kind = KINDS.get(axis, "category")
        if axis in _LOOSE or (passage.section == "conclusion" and kind == "grade"):
            continue  # A conclusion leaves much out, so that a grade missing from it proves nothing.
        is_a_chamber = axis == "side" and is_of_the_heart(passage) != is_of_the_heart(source)
        is_of_another_scale = axis == UNNAMED and bool(
            passage.attributes.keys() & source.attributes.keys() - KINDS.keys() - {axis}
        )
        if is_a_chamber or is_of_another_scale or passage.attributes[axis] == source.attributes.get(axis):
            continue
        said, given = _own(passage, axis), _own(source, axis)
        if axis == "part" and not said and all(s.polarity != NORMAL for s in passage.statements):
            said = passage.attributes[axis]  # "Necrosis: the head does not enhance"
        if said and given and comparable(axis, said, given) and said.isdisjoint(reach(axis, given)):
            around = Digest([source]) if passage.section == "findings" and kind not in ("site", "grade") else dictation
            if said.isdisjoint(around.values(axis)) and given.isdisjoint(section.values(axis)):
                yield f"{spell(axis, given)} became {spell(axis, said)}", kind


def _named(claims: list[Statement]) -> list[Site]:
    own = (c for c in claims if c.positive and (c.findings or c.measures) and "site" not in c.inherited)
    return narrowest([site for claim in own for site in claim.sites if not is_wide(site)])


def _sites(passage: Passage, source: Passage, dictation: Digest, section: Digest) -> Iterator[tuple[str, str]]:
    if set(passage.sites) <= set(source.sites):
        return
    said, given = _named(passage.statements), _named(source.statements)
    if passage.section == "conclusion" and not set(said).isdisjoint(given):
        return  # It keeps one of the sites, and need not list the rest.
    for gone in (site for site in given if site not in section.sites):
        for new in (site for site in said if _are_artery_and_vein(site, gone) and site not in dictation.sites):
            yield f"{gone.name} became {new.name}".replace("_", " "), "site"
    for new in (site for site in said if not touching([site], given) and not touching([site], dictation.sites)):
        for gone in (s for s in given if _are_kin(new, s) and not touching([s], section.sites + passage.sites)):
            if are_rivals(new, gone) and are_of_a_sort(new, gone) and not is_spelled_in(gone, source, passage):
                yield f"{gone.name} became {new.name}".replace("_", " "), "site"


def _affirmed(passage: Passage) -> Iterator[tuple[str, str]]:
    return prefixed(passage, {at for s in passage.statements if s.positive for at in range(s.start, s.end)})


def prefixed(passage: Passage, among: Container[int] | None = None) -> Iterator[tuple[str, str]]:
    sentence = passage.sentence
    for index, word in enumerate(sentence.words):
        if word.startswith(_PREFIXES) and (among is None or index in among):
            prefix = next(prefix for prefix in _PREFIXES if word.startswith(prefix))
            yield prefix, (word[len(prefix) :] or "".join(sentence.stems[index + 1 : index + 2])).lstrip("rs")[:5]


def _has(text: Digest, word: tuple[str, str]) -> bool:
    return any(word in prefixed(passage) for passage in text.passages)


def _opposites(passage: Passage, source: Passage, dictation: Digest, section: Digest) -> Iterator[tuple[str, str]]:
    for prefix, rest in prefixed(source) if passage.section != "conclusion" or len(passage.statements) < 3 else ():
        opposite = (OPPOSITE[prefix], rest)
        is_new = len(rest) > 2 and opposite in _affirmed(passage) and not _has(dictation, opposite)
        if is_new and not _has(section, (prefix, rest)):
            yield f"{prefix}- became {opposite[0]}-", "grade" if prefix[0] == "h" else "site"


def _textures(passage: Passage, source: Passage, dictation: Digest, section: Digest) -> Iterator[tuple[str, str]]:
    """Solid for cystic or ground-glass, or the other way round."""
    for solid, other, with_solid, with_other in (
        (source, passage, dictation, section),
        (passage, source, section, dictation),
    ):
        if _own(solid, "texture") == {"solid"} and not with_other.values("texture"):
            kinds = {kind for s in other.statements if s.positive for kind in s.kinds & _NOT_SOLID} - with_solid.kinds
            for kind in sorted(kinds)[:1]:
                was, now = ("solid", kind) if solid is source else (kind, "solid")
                yield f"{was} became {now}".replace("_", " "), "grade"


def addresses(dictation: Digest, section: Digest) -> Iterator[Suspicion]:
    """A level or a segment that the section lacks, where it has one never dictated. No finding need be read."""
    for axis in _ADDRESSES:
        sources = [passage for passage in dictation.passages if axis in passage.attributes]
        if sources:
            written, dictated = section.values(axis), dictation.values(axis)
            gone = [p for p in sources if _is_mostly_outside(_own(p, axis), written)]
            new = [p for p in section.passages if _is_mostly_outside(p.attributes.get(axis, frozenset()), dictated)]
            for source in gone:
                shared = [
                    p for p in new if not set(p.sites).isdisjoint(source.sites) or any(s.positive for s in p.statements)
                ]
                for passage in shared[:1]:
                    problem = f"{spell(axis, _own(source, axis))} became {spell(axis, passage.attributes[axis])}"
                    yield Suspicion("new address", KINDS.get(axis, "category"), problem, source, passage)


def _is_mostly_outside(values: Values, others: Values) -> bool:
    return bool(values) and (values.isdisjoint(others) or len(values - others) > 1)


def _are_kin(one: Site, other: Site) -> bool:
    """Parts of one organ, or two vessels or bones of one limb."""
    return bool(one.organs & other.organs) or (bool(one.tissues) and one.parents == other.parents)


def _are_artery_and_vein(one: Site, other: Site) -> bool:
    (name, _, kind), (other_name, _, other_kind) = one.name.rpartition("_"), other.name.rpartition("_")
    return name == other_name != "" and {kind, other_kind} == {"artery", "vein"}
