"""Categories on a named scale, compared over the whole report: "BI-RADS 4" often stands apart from its finding."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import KINDS, comparable, reach, spell, value_on
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.tasks.radiology.exam import listed
from overread.text.scales import UNNAMED, scale_names
from overread.text.statements import Passage
from overread.text.vocabulary import Values

_BENIGN = frozenset(("1", "2"))


def categories(dictation: list[Passage], *sections: list[Passage]) -> Iterator[Suspicion]:
    """A value on a dictated scale that the dictation has nowhere, and a dictated scale that the report lacks."""
    for scale in sorted({axis for source in dictation for axis in source.attributes} - KINDS.keys() - {UNNAMED}):
        sources = [source for source in dictation if scale in source.attributes]
        names = (scale,) if scale.endswith("RADS") else (scale, UNNAMED)
        given = frozenset().union(*(source.attributes.get(name, ()) for source in dictation for name in names))
        for section in sections:
            yield from _changed(scale, given, sources, section)
        report = (passage for section in sections for passage in section)
        is_stated = any(value_on(p.attributes, scale) or scale.lower() in p.sentence.words for p in report)
        if not is_stated and scale in scale_names() - listed("scales of tissue"):
            yield Suspicion(
                "dropped", "dropped", f"{scale} {spell(scale, sources[0].attributes[scale])} is left out", sources[0]
            )


def _changed(scale: str, given: Values, sources: list[Passage], section: list[Passage]) -> Iterator[Suspicion]:
    is_kept = given <= reach(scale, frozenset().union(*(value_on(passage.attributes, scale) for passage in section)))
    for passage in (passage for passage in section if scale in passage.attributes):
        new = frozenset(
            v for v in passage.attributes[scale] - reach(scale, given) if comparable(scale, frozenset([v]), given)
        )
        source = next((source for source in sources if comparable(scale, new, source.attributes[scale])), None)
        # The other breast's BI-RADS 1, or last year's category, may stand beside the dictated one.
        is_aside = any("past" in s.roles for s in passage.statements) or (
            new <= _BENIGN and "side" in passage.attributes
        )
        if source is not None and not (is_kept and is_aside):
            yield Suspicion(
                "new category", "category", f"{scale} {spell(scale, given)} became {spell(scale, new)}", source, passage
            )
