"""A site that was dictated as normal, where a section finds something and no longer calls it so."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.leads.oppositions import AFFIRMS
from overread.tasks.radiology.alignment.likeness import narrowest, own_sites, whereabouts
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import ASIDES, PARTIAL, sides_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import Site
from overread.text.negation import AFFIRMED
from overread.text.statements import NORMAL, Statement

_MOST = 40  # Keeps the cost linear.
_INDIRECT = ASIDES | {"modifier", "landmark", "verb"}


def no_longer_spared(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    found = [given for given in scene.places if given.roles.isdisjoint(("history", "advice", "called normal"))]
    for normal in scene.dictation.denials[:_MOST]:
        if normal.polarity != NORMAL or not normal.roles.isdisjoint(PARTIAL | {"past"}):
            continue
        for site in narrowest(own_sites(normal)):
            kept = (one for one in part.denials[:_MOST] if one.polarity == NORMAL and sides_fit(one, normal))
            if any(site in one.sites for one in kept) or any(_is_in(given, site, normal) for given in found):
                continue
            claims = [claim for claim in part.claims[:_MOST] if _is_a_fault(claim, normal) and _is_placed(claim)]
            for claim in [claim for claim in claims if _is_in(claim, site, normal)][:1]:
                cues = {"it is the very site": site in claim.sites, "all was called normal": not normal.kinds}
                yield Suspicion("not spared", "negation", AFFIRMS, normal, claim, holding(cues))


def _is_placed(claim: Statement) -> bool:
    """Its own sentence names the site."""
    return not set(claim.sites).isdisjoint(claim.passage.sites)


def _is_in(claim: Statement, site: Site, normal: Statement) -> bool:
    return sides_fit(claim, normal) and any(site.name in place.within for place in (*claim.sites, *whereabouts(claim)))


def _is_a_fault(claim: Statement, normal: Statement) -> bool:
    """It is stated outright, and is of what the normal statement denies."""
    is_stated = claim.polarity == AFFIRMED and claim.roles.isdisjoint(_INDIRECT) and "contact" not in claim.kinds
    is_denied = not normal.kinds or not normal.kinds.isdisjoint(claim.kinds)
    is_ill = bool(claim.findings) and ("absent_flow" in claim.kinds or not claim.findings[0].ordinary)
    return is_stated and is_denied and is_ill
