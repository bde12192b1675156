"""A dictated claim beside a denial in the report that has its name, its site or its words."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.digest import short
from overread.tasks.radiology.alignment.likeness import AROUND, LIKE, is_wide, nearness, relation, whereabouts
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import misses_vessels, qualifiers_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import SIGN, Site
from overread.text.statements import NORMAL, Statement

AFFIRMS, DENIES = "affirms what was denied", "denies what was dictated"
_LEAST_CLOSENESS = 2.0
_MOST_DENIALS = 60  # Keeps the cost linear.


def perhaps_denied(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """The findings deny much in passing, so a denial there must be about the dictated sentence or its very site."""
    for given, there in scene.places.items() if part.denials else ():
        if not given.roles.isdisjoint(("advice", "history")) or ("called normal" in given.roles and not given.findings):
            continue
        kind, denials = "conclusion", part.denials
        if part is scene.findings:
            homes = () if given in part.named else part.homes.get(given.passage, ())
            sites = set(there) if given.rank > SIGN and "modifier" not in given.roles else set()
            kind = "negation"
            denials = [d for d in denials if d.passage in homes or (not sites.isdisjoint(d.sites) and _is_outright(d))]
            denials = [denial for denial in denials if not misses_vessels(denial, given)]
            if given in part.named:  # "No stones" is no word against the cyst beside it.
                denials = [d for d in denials if d.rank == SIGN or relation(d, given) >= LIKE]
        if denial := _closest(given, there, denials):
            yield Suspicion("perhaps denied", kind, DENIES, given, denial, _cues(denial, given, there))


def _is_outright(denial: Statement) -> bool:
    is_alone = not any(other.positive and other.findings for other in denial.passage.statements)
    return is_alone and denial.roles.isdisjoint(("rest", "contralateral"))


def _closest(claim: Statement, there: list[Site], denials: list[Statement]) -> Statement | None:
    if not denials:
        return None
    best, most = None, _LEAST_CLOSENESS
    names = claim.kinds.union(*(finding.like | finding.signs for finding in claim.findings))
    within, own = {name for site in there for name in site.within}, {site.name for site in there}
    side, words = claim.attributes.get("side"), short((*claim.term, *claim.unknown))
    for denial in denials[:_MOST_DENIALS]:
        is_named = not names.isdisjoint(denial.kinds)
        is_there = any((s.name in within or s.parents & own) and not is_wide(s) for s in denial.sites)
        has_words = not words.isdisjoint(short((*denial.term, *denial.unknown)))
        if (is_named or is_there or has_words) and not (side and side.isdisjoint(denial.attributes.get("side", side))):
            likeness = max(relation(denial, claim), 3 * (is_named or _is_blanket(denial)))
            near = nearness(whereabouts(denial), there)
            closeness = (likeness + (max(near, AROUND) if "site" in denial.inherited and is_named else near)) / 2
            closeness += 2 * has_words + (not set(denial.sites).isdisjoint(there))
            if closeness > most:
                best, most = denial, closeness
    return best


def _is_blanket(denial: Statement) -> bool:
    return denial.polarity == NORMAL and not denial.kinds


def _cues(denial: Statement, claim: Statement, there: list[Site]) -> tuple[str, ...]:
    denied = {finding.name for finding in denial.findings} or denial.kinds
    within = {name for site in there for name in site.within}
    return holding(
        {
            "they share a word": bool(short((*claim.term, *claim.unknown)) & short((*denial.term, *denial.unknown))),
            "they share a site": not set(denial.sites).isdisjoint(there),
            "all is called normal": _is_blanket(denial),
            "the qualifiers fit": qualifiers_fit(denial, claim, strictly=False),
            "the qualifiers fit strictly": qualifiers_fit(denial, claim, strictly=True),
            "its kind is denied": not denied.isdisjoint(claim.kinds),
            "its sign is denied": any(not denied.isdisjoint(finding.signs) for finding in claim.findings),
            "the denial is narrower": any(site.name not in within for site in denial.sites),
        }
    )
