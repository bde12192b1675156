"""A size, or a name that only one dictated sentence has, tells which of them a reported sentence is about.

Whatever else was made of the two, their values must then agree.
"""

from collections import Counter
from collections.abc import Callable, Iterator

from overread.tasks.radiology.alignment.attributes import KINDS, comparable, reach, shared, spell, value_on
from overread.tasks.radiology.alignment.likeness import (
    are_nested,
    are_of_a_sort,
    is_spelled_in,
    is_wide,
    narrowest,
    own_sites,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import ASIDES, SOFT, is_of_the_heart
from overread.tasks.radiology.alignment.suspicion import Suspicion, axis_cue, holding
from overread.text.lexicon import Site
from overread.text.negation import NEGATED
from overread.text.numerals import Measure
from overread.text.statements import NORMAL, Passage, Statement
from overread.text.vocabulary import Values

_MOST = 40  # Keeps the cost linear.
_UNRELIABLE = frozenset(("trend", "stability", "number", "dominant", "nature", "fit", "quality"))


def sized_otherwise(scene: Scene) -> Iterator[Suspicion]:
    sources = [source for source in scene.dictation.passages[:_MOST] if _sizes(source)]
    for passage in (passage for passage in scene.findings.passages if _sizes(passage)):
        owners = [source for source in sources if shared(_sizes(passage), _sizes(source))]
        if len(owners) == 1:
            yield from _other_value("sized", owners[0], [passage], scene)
            yield from _other_site(owners[0], passage, scene)


def named_otherwise(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    yield from _by_names("named", _names, scene, part)
    yield from _by_names("sited", _site_names, scene, part)


def _by_names(how: str, names_in: Callable[[Passage], set[str]], scene: Scene, part: Matching) -> Iterator[Suspicion]:
    dictated = {source: names_in(source) for source in scene.dictation.passages[:_MOST]}
    counts = Counter(name for names in dictated.values() for name in names)
    written = {passage: names_in(passage) for passage in part.passages[:_MOST]}
    for source, names in dictated.items():
        own = {name for name in names if counts[name] == 1}
        if about := [passage for passage, theirs in written.items() if not own.isdisjoint(theirs)]:
            yield from _other_value(how, source, about, scene)


def _sizes(passage: Passage) -> list[Measure]:
    return [measure for measure in passage.measures if measure.kind not in ("number", "weeks") and not measure.prior]


def _names(passage: Passage) -> set[str]:
    claims = (claim for claim in passage.statements if claim.positive and claim.roles.isdisjoint(SOFT))
    return {claim.findings[0].name for claim in claims if claim.findings}


def _site_names(passage: Passage) -> set[str]:
    claims = [claim for claim in passage.statements if claim.positive and claim.roles.isdisjoint(ASIDES)]
    claims += [one for one in passage.statements if "history" in one.roles and "postoperative" in one.kinds]
    normals = (
        one for one in passage.statements if one.polarity == NORMAL
    )  # "Ends at L1", "a normal graft on the left"
    ends = [one for one in normals if "dislocation" in one.kinds or any(s.name.endswith("graft") for s in one.sites)]
    sites = [*(site for claim in claims for site in narrowest(own_sites(claim))), *(s for e in ends for s in e.sites)]
    return {site.name for site in sites}


def _other_value(how: str, source: Passage, about: list[Passage], scene: Scene) -> Iterator[Suspicion]:
    """None of the sentences about it has the dictated value, and one has another."""
    turned = {}
    for axis, was in source.attributes.items():
        having = [one for one in about if _claimed(one, axis) and comparable(axis, was, _claimed(one, axis))]
        having = [one for one in having if axis != "side" or is_of_the_heart(one) == is_of_the_heart(source)]
        is_kept = any(not reach(axis, was).isdisjoint(value_on(one.attributes, axis)) for one in about)
        if having and axis not in _UNRELIABLE and _claimed(source, axis) and not is_kept:
            turned[axis] = having[0]
    for axis in sorted(turned, key=lambda axis: KINDS.get(axis) == "grade")[:1]:
        passage, kind = turned[axis], KINDS.get(axis, "category")
        was, now = source.attributes[axis], value_on(passage.attributes, axis)
        other = scene.other_part(scene.part_with(passage)).digest.affirming.values(axis)
        cues = {
            axis_cue(axis): True,
            "several values have turned": len(turned) > 1,
            "the other section has the new value": not now.isdisjoint(other),
            "the other section has the dictated value": not was.isdisjoint(other),
            "the value is new": now.isdisjoint(scene.dictation.values(axis)),
            "the sentence is about this one alone": _sources(passage, scene) <= {source},
        }
        rule = f"{how}, with another {'quality' if kind == 'grade' else 'address'}"
        yield Suspicion(rule, kind, f"{spell(axis, was)} became {spell(axis, now)}", source, passage, holding(cues))


def _sources(passage: Passage, scene: Scene) -> set[Passage]:
    chosen = scene.part_with(passage).chosen
    return {chosen[claim].dictated.passage for claim in passage.statements if claim in chosen}


def _claimed(passage: Passage, axis: str) -> Values:
    """A denial's value is left out, but not that of what is "centred" somewhere."""
    said = (one for one in passage.statements if one.polarity != NEGATED or one.measures)
    said = (one for one in said if axis != "side" or not (one.positive and "displacement" in one.kinds))
    return frozenset().union(*(one.attributes.get(axis, ()) for one in said))


def _other_site(source: Passage, passage: Passage, scene: Scene) -> Iterator[Suspicion]:
    seen = [claim for claim in source.statements if claim.positive and not claim.is_inference]
    if len(_sizes(source)) > 1:
        seen = [claim for claim in seen if len(claim.measures) == 1 and shared(claim.measures, _sizes(passage))]
    seen = [claim for claim in seen if "landmark" not in claim.roles]
    given, around = _sites(seen), [*passage.sites, *(site for s in passage.statements for site in whereabouts(s))]
    gone = [site for site in given if not _is_among(site, around) and not is_spelled_in(site, source, passage)]
    last = max((s.start for s in passage.statements if s.measures), default=0)
    plain = [s for s in passage.statements if (s.positive or s.measures) and s.start <= last]
    plain = [] if any("landmark" in s.roles for s in plain[:2]) else [s for s in plain if "landmark" not in s.roles]
    new = [site for site in narrowest([site for s in plain for site in own_sites(s)]) if not are_nested([site], given)]
    pairs = [(was, now) for was in gone for now in new if are_of_a_sort(was, now) and not (was.layer or now.layer)]
    for was, now in [pair for pair in pairs if pair[1] not in source.sites and gone == given][:1]:
        cues = {
            "the sites are neighbours": was.touches(now),
            "the sites have one parent": bool(was.parents & now.parents),
            "the dictated site is cleared": was in scene.findings.digest.cleared_sites,
            "the conclusion has the new site": are_nested([now], scene.conclusion.digest.sites),
            "the conclusion has the dictated site": are_nested([was], scene.conclusion.digest.sites),
        }
        problem = f"{was.name} became {now.name}".replace("_", " ")
        yield Suspicion("sized, at another site", "site", problem, source, passage, holding(cues))


def _sites(claims: list[Statement]) -> list[Site]:
    own = (claim for claim in claims if "site" not in claim.inherited)
    return narrowest([site for claim in own for site in (*claim.sites, *whereabouts(claim)) if not is_wide(site)])


def _is_among(site: Site, others: list[Site]) -> bool:
    return any(site.name in other.within for other in others)
