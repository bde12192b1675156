"""A dictated site that the report's claims lack, where they have one that was never dictated."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.likeness import (
    KIN,
    SAME,
    are_nested,
    are_of_a_sort,
    is_spelled_in,
    is_wide,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import Site
from overread.text.statements import Statement

_MOST = 40  # Keeps the cost linear.


def moves(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """In both sections; or in this one, where the other agrees with the dictation."""
    dictated, other = scene.dictation.placed, scene.other_part(part).digest
    known = scene.dictation.claimed
    new = {site: claim for site, claim in part.digest.placed.items() if not are_nested([site], known)}
    gone = [site for site in dictated if not _keeps(part.digest, site, dictated[site])] if new else []
    for site, said in new.items() if gone else ():
        pairs = [pair for claim in said.passage.statements for pair in part.candidates.get(claim, ())]
        links = {was: max((p.relation for p in pairs if was in p.dictated.passage.sites), default=0) for was in gone}
        was = max(gone, key=lambda one: (links[one] >= KIN) + _are_siblings(one, site))
        is_throughout = not _keeps(other, was, dictated[was])
        is_backed = are_nested([site], other.claimed)
        if (links[was] < KIN and not _are_siblings(was, site)) or (is_backed and not is_throughout):
            continue
        cues = {
            "the sites are neighbours": was.touches(site),
            "the sites are of a sort": are_of_a_sort(was, site),
            "the sites are of one organ": bool(was.organs & site.organs),
            "the sites have the same parents": was.parents == site.parents,
            "one site took another's place": len(gone) == len(new) == 1,
            "the site is new in both sections": is_backed,
            "the dictated site is cleared": was in scene.findings.digest.cleared_sites,
            "the new site is cleared": site in other.cleared_sites | scene.dictation.cleared_sites,
            "a finding went with it": links[was] == SAME,
        }
        rule = "moved" if is_throughout else "moved in one section"
        rule = f"perhaps {rule}" if was.touches(site) or not (is_throughout or links[was] >= KIN) else rule
        problem = f"{was.name} became {site.name}".replace("_", " ")
        yield Suspicion(rule, "site", problem, dictated[was], said, holding(cues))


def _are_siblings(one: Site, other: Site) -> bool:
    return bool(one.parents & other.parents or one.organs & other.organs) and are_of_a_sort(one, other)


def _keeps(text: Digest, site: Site, given: Statement) -> bool:
    if is_wide(site) or any(site.name in other.within for other in text.claimed):
        return True
    if any("device" in claim.kinds and site in claim.passage.sites for claim in text.claims):
        return True  # "The tube ends in the bronchus" reads as if it called the bronchus normal.
    return any(is_spelled_in(site, given.passage, passage) for passage in text.affirming.passages[:_MOST])
