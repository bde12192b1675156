"""A disease reaches a site in one text, and does not in the other: "no extension to the canal"."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.digest import Digest, words_of
from overread.tasks.radiology.alignment.leads.oppositions import AFFIRMS, DENIES
from overread.tasks.radiology.alignment.likeness import is_wide, narrowest
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import qualifiers_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import Site
from overread.text.negation import NEGATED
from overread.text.statements import Statement

_MOST_DENIALS = 60  # Keeps the cost linear.


def turned_spread(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    for denial, claim, cues in _turned(scene.dictation, part.digest):
        yield Suspicion("perhaps spread", "negation", AFFIRMS, denial, claim, cues)
    for denial, claim, cues in _turned(part.digest, scene.dictation):
        yield Suspicion("perhaps spread", "negation", DENIES, claim, denial, cues)


def _turned(denying: Digest, affirming: Digest) -> Iterator[tuple[Statement, Statement, tuple[str, ...]]]:
    for denial in denying.denials[:_MOST_DENIALS]:
        is_bare = (
            denial.polarity == NEGATED and denial.kinds <= {"invasion", "abnormality"} and "past" not in denial.roles
        )
        for site in _own(denial) if is_bare else ():
            if site in affirming.cleared_sites or any(_reaches(claim, site) for claim in denying.claims):
                continue
            for claim in [
                claim for claim in affirming.claims if _reaches(claim, site) and "history" not in claim.roles
            ][:1]:
                if qualifiers_fit(denial, claim, strictly=False):
                    common = {root for root in words_of(denial) & words_of(claim) if len(root) > 3}
                    yield (
                        denial,
                        claim,
                        holding(
                            {"they share several words": len(common) > 1, "they share a site": site in claim.sites}
                        ),
                    )


def _own(statement: Statement) -> list[Site]:
    """The sites that its own words name."""
    spans = (sites for start, _, sites in statement.passage.spans if statement.start <= start < statement.end)
    return narrowest([site for sites in spans for site in sites if site in statement.sites and not is_wide(site)])


def _reaches(claim: Statement, site: Site) -> bool:
    is_own = "site" not in claim.inherited and "absence" not in claim.kinds
    return is_own and any(site.name in other.within for other in claim.sites)
