"""Looser grounds for suspicion than a pair that conflicts. Many are nothing, and their weights say so."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.leads.antonyms import antonyms
from overread.tasks.radiology.alignment.leads.body import against_the_body
from overread.tasks.radiology.alignment.leads.codes import other_codes
from overread.tasks.radiology.alignment.leads.comparisons import other_dominance, other_trends, turned_relation
from overread.tasks.radiology.alignment.leads.crossings import crossed, turned_sides
from overread.tasks.radiology.alignment.leads.diagnoses import diagnoses
from overread.tasks.radiology.alignment.leads.differences import differing, one_sided, other_values, pooled
from overread.tasks.radiology.alignment.leads.escalations import escalations
from overread.tasks.radiology.alignment.leads.fingerprints import named_otherwise, sized_otherwise
from overread.tasks.radiology.alignment.leads.growth import turned_course, turned_growth
from overread.tasks.radiology.alignment.leads.lapses import lapsed_claims, lapsed_denials
from overread.tasks.radiology.alignment.leads.leftovers import unnamed
from overread.tasks.radiology.alignment.leads.mirrors import mirrored
from overread.tasks.radiology.alignment.leads.moves import moves
from overread.tasks.radiology.alignment.leads.novelties import novelties
from overread.tasks.radiology.alignment.leads.oppositions import perhaps_denied
from overread.tasks.radiology.alignment.leads.phrases import turned_phrases
from overread.tasks.radiology.alignment.leads.reassurance import against_category, reassurances, sound_devices
from overread.tasks.radiology.alignment.leads.reversals import restored_flow
from overread.tasks.radiology.alignment.leads.spared import no_longer_spared
from overread.tasks.radiology.alignment.leads.spread import turned_spread
from overread.tasks.radiology.alignment.leads.strays import strays
from overread.tasks.radiology.alignment.leads.summaries import unfounded_denials
from overread.tasks.radiology.alignment.leads.things import undictated_things
from overread.tasks.radiology.alignment.leads.verdicts import verdicts
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion

_BY_SECTION = (
    moves,
    no_longer_spared,
    named_otherwise,
    differing,
    one_sided,
    other_values,
    pooled,
    crossed,
    turned_sides,
    other_trends,
    other_dominance,
    turned_relation,
    turned_spread,
    restored_flow,
    mirrored,
    perhaps_denied,
    escalations,
)


def leads(scene: Scene) -> Iterator[Suspicion]:
    yield from strays(scene)
    yield from lapsed_denials(scene)
    yield from lapsed_claims(scene)
    yield from unfounded_denials(scene)
    yield from antonyms(scene)
    yield from undictated_things(scene)
    yield from novelties(scene)
    yield from turned_phrases(scene)
    yield from sized_otherwise(scene)
    yield from verdicts(scene)
    yield from turned_growth(scene)
    yield from turned_course(scene)
    yield from unnamed(scene)
    yield from diagnoses(scene)
    yield from against_the_body(scene)
    yield from reassurances(scene)
    yield from against_category(scene)
    yield from sound_devices(scene)
    yield from other_codes(scene.dictation.passages, scene.findings.passages + scene.conclusion.passages)
    for part in (scene.findings, scene.conclusion):
        for find in _BY_SECTION:
            yield from find(scene, part)
