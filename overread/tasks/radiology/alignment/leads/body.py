"""A conclusion against the report's own findings. One hand wrote both, so their words are easier to compare."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import KINDS, LISTING, reach, spell
from overread.tasks.radiology.alignment.inventions import unsupported
from overread.tasks.radiology.alignment.leads.oppositions import AFFIRMS, DENIES
from overread.tasks.radiology.alignment.leads.reversals import reversed_pairs
from overread.tasks.radiology.alignment.likeness import (
    DESCRIBES,
    ELSEWHERE,
    KIN,
    SAME,
    is_unlisted,
    is_wide,
    narrowest,
    nearness,
    own_sites,
    relation,
    touching,
    whereabouts,
)
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import ASIDES, PARTIAL, qualifiers_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, axis_cue, holding
from overread.text.lexicon import SIGN, SIGNIFICANT, Site
from overread.text.negation import AFFIRMED
from overread.text.statements import NORMAL, Statement

_MOST = 40  # Keeps the cost linear.
_KEPT = LISTING | {"height", "width", "depth", "length", "part", "grade", "extent", "age", "number", "nature"}


def against_the_body(scene: Scene) -> Iterator[Suspicion]:
    findings, conclusion = scene.findings, scene.conclusion
    for claim, denial in reversed_pairs(findings.digest, conclusion.digest):
        if pair := findings.chosen.get(claim):
            yield Suspicion("body reversed", "conclusion", DENIES, pair.dictated, denial)
    for claim, denial in reversed_pairs(conclusion.digest, findings.digest):
        if scene.dictation.kinds.isdisjoint(finding.name for finding in claim.findings):
            problem = f"{AFFIRMS} in the findings: “{denial.passage.text}”"
            yield Suspicion("body reversed", "conclusion", problem, None, claim)
    body = [claim for claim in findings.claims[:_MOST] if claim.findings and claim.roles.isdisjoint(ASIDES)]
    for claim in conclusion.claims[:_MOST]:
        if claim.findings and claim.roles.isdisjoint(ASIDES):
            yield from _other_values(claim, body, scene)
            yield from _other_site(claim, body, scene)
            yield from _unfounded(claim, body, scene)
    yield from _called_normal(body, scene)


def _other_values(claim: Statement, body: list[Statement], scene: Scene) -> Iterator[Suspicion]:
    """Every sentence of the findings that has it gives it another side, level, grade or position."""
    here, dictated = whereabouts(claim), [given for given in scene.places if not _is_lesser(given, claim)]
    body = [one for one in body if not _is_lesser(one, claim)]
    alike = [one for one in body if relation(claim, one) >= KIN and nearness(here, whereabouts(one)) != ELSEWHERE]
    for axis in sorted(_KEPT & claim.attributes.keys() - claim.inherited) if alike else ():
        said = claim.attributes[axis]
        having = (one for one in (*body, *dictated) if not said.isdisjoint(one.attributes.get(axis, ())))
        if any(relation(claim, one) >= DESCRIBES for one in having):
            continue
        if all(said.isdisjoint(reach(axis, one.passage.attributes.get(axis, said))) for one in alike):
            for pair in filter(None, (scene.findings.chosen.get(one) for one in alike)):
                given = pair.dictated.attributes.get(axis) or pair.reported.attributes.get(axis)
                if given and said.isdisjoint(reach(axis, given)):
                    problem = f"{spell(axis, given)} became {spell(axis, said)}"
                    yield Suspicion(
                        "body's value", KINDS[axis], problem, pair.dictated, claim, (axis_cue(axis),), axis=axis
                    )
                    break


def _is_lesser(one: Statement, claim: Statement) -> bool:
    """Suspicious calcifications in a conclusion are not the vascular ones."""
    is_slight = one.rank < SIGNIFICANT and "lesion" not in one.kinds
    return claim.has("nature", "suspicious") and is_slight and relation(claim, one) < SAME


def _own(statement: Statement) -> list[Site]:
    return narrowest(own_sites(statement))


def _other_site(claim: Statement, body: list[Statement], scene: Scene) -> Iterator[Suspicion]:
    """The findings have it by name elsewhere, and nothing that it could sum up at this site."""
    here = _own(claim)
    if not here or "modifier" in claim.roles or any(site in here for given in scene.places for site in given.sites):
        return
    names = _names(here)
    there = [one for one in body if any(not site.within.isdisjoint(names) for site in one.passage.sites)]
    is_cleared = not scene.findings.digest.cleared_sites.isdisjoint(here)
    is_near = any(touching(here, [site for site in one.passage.sites if not is_wide(site)]) for one in body)
    if any(relation(claim, one) >= DESCRIBES for one in there) or (is_near and not is_cleared):
        return
    for one in (one for one in body if relation(claim, one) == SAME and _own(one)):
        pair = scene.findings.chosen.get(one)
        is_wider = any(not site.within.isdisjoint(_names(one.passage.sites)) for site in here)
        if pair and not is_wider:
            cues = {
                "the findings clear the site": is_cleared,
                "the sites are neighbours": touching(here, _own(one)),
                "the conclusion has the findings' site too": touching(_own(one), scene.conclusion.digest.sites),
            }
            was, now = (", ".join(site.name.replace("_", " ") for site in sites) for sites in (_own(one), here))
            yield Suspicion("body's site", "site", f"{was} became {now}", pair.dictated, claim, holding(cues))
            return


def _unfounded(claim: Statement, body: list[Statement], scene: Scene) -> Iterator[Suspicion]:
    """A disease that neither the findings nor the dictation name, and of which the findings deny something."""
    if claim.rank < SIGNIFICANT or claim.polarity != AFFIRMED or is_unlisted(claim) or "modifier" in claim.roles:
        return
    here = whereabouts(claim)
    near = [one for one in (*body, *scene.places) if nearness(here, whereabouts(one)) != ELSEWHERE]
    if any(relation(claim, one) >= KIN for one in near if "history" not in one.roles):
        return
    denials = [one for one in scene.findings.denials[:_MOST] if _may_deny(one, claim)]
    is_denied = any(one.findings and relation(one, claim) >= KIN for one in denials)
    is_cleared = any(one.polarity == NORMAL and not one.kinds and set(one.sites) & set(_own(claim)) for one in denials)
    signs = {one.findings[0] for one in near if one.findings and relation(claim, one) >= DESCRIBES}
    if is_denied or is_cleared:
        cues = {
            "the findings deny it": is_denied,
            "the findings clear its site": is_cleared,
            "it has no sign": not signs,
        }
        yield Suspicion("body denies", "invented", unsupported(claim), None, claim, holding(cues))


def _may_deny(denial: Statement, claim: Statement) -> bool:
    is_there = nearness(whereabouts(claim), whereabouts(denial)) != ELSEWHERE
    return is_there and denial.roles.isdisjoint(PARTIAL) and qualifiers_fit(denial, claim, strictly=False)


def _names(sites: list[Site]) -> set[str]:
    return {site.name for site in sites if not is_wide(site)}


def _called_normal(body: list[Statement], scene: Scene) -> Iterator[Suspicion]:
    """The conclusion clears, without reserve, the very site of a disease in the findings."""
    for normal in scene.conclusion.denials[:_MOST]:
        is_alone = not any(other.positive and other.findings for other in normal.passage.statements)
        if normal.polarity != NORMAL or normal.kinds or normal.roles & PARTIAL or not is_alone:
            continue
        for one in (one for one in body if one.rank > SIGN and set(_own(one)) & set(_own(normal))):
            is_same = all(one.attributes.get(axis) == values for axis, values in normal.attributes.items())
            if is_same and (pair := scene.findings.chosen.get(one)):
                yield Suspicion("body cleared", "conclusion", "its site is called normal", pair.dictated, normal)
                break
