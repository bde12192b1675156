"""A phrase that one text denies, and the other has word for word without the denial."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.leads.oppositions import AFFIRMS, DENIES
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import qualifiers_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.tasks.radiology.alignment.weighing.overlap import Mark, marks
from overread.text.negation import AFFIRMED, NEGATED
from overread.text.statements import Statement

_MOST = 60  # Keeps the cost linear.
_OBLIQUE = frozenset(("advice", "caveat", "history", "past", "contralateral", "lacking"))


def mirrored(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    for denial, claim, cues in _mirrored(scene.dictation, part.digest):
        yield Suspicion("perhaps mirrored", "negation", AFFIRMS, denial, claim, cues)
    for denial, claim, cues in _mirrored(part.digest, scene.dictation):
        kind = "conclusion" if part is scene.conclusion else "negation"
        yield Suspicion("perhaps mirrored", kind, DENIES, claim, denial, cues)


def _mirrored(denying: Digest, affirming: Digest) -> Iterator[tuple[Statement, Statement, tuple[str, ...]]]:
    """The denying text affirms nothing like it, and the affirming text denies nothing like it."""
    claims = {claim: _held(claim) for claim in affirming.claims[:_MOST] if claim.polarity == AFFIRMED}
    for denial in denying.denials[:_MOST]:
        if denial.polarity != NEGATED or not denial.roles.isdisjoint(_OBLIQUE) or not (own := marks(denial)):
            continue
        having = [c for c, held in claims.items() if own <= held and c.roles.isdisjoint(_OBLIQUE)]
        having = [claim for claim in having if qualifiers_fit(denial, claim, strictly=False)]
        if not having or any(own <= _held(other) for other in denying.claims[:_MOST]):
            continue
        claim = min(having, key=lambda one: len(marks(one) - own))
        cues = {
            "it is mirrored": True,
            "it is mirrored in several words": len(own) > 1,
            "it is mirrored exactly": marks(claim) == own,
            "it is mirrored, and denied too": any(own <= _held(other) for other in affirming.denials[:_MOST]),
            "it is mirrored by its finding alone": all(axis == "finding" for axis, _ in own),
        }
        yield denial, claim, holding(cues)


def _held(statement: Statement) -> set[Mark]:
    """All that it may be called by."""
    stems = statement.passage.sentence.stems[statement.start : statement.end]
    found: set[Mark] = {("word", stem[:5]) for stem in stems} | {("finding", name) for name in statement.kinds}
    found |= {("site", name) for site in (*statement.sites, *statement.location) for name in site.within}
    return found | {(axis, value) for axis, values in statement.attributes.items() for value in values}
