"""A place that the dictation has nowhere, in a section that lacks one that it has."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.likeness import are_of_a_sort, are_rivals, is_spelled_in, touching
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.substitutions import OPPOSITE, prefixed
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import Site
from overread.text.statements import Passage


def unheard_sites(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    dictated, written = scene.dictation.placed, part.digest.placed
    other = scene.other_part(part).digest
    gone = [site for site in dictated if not _holds_any(site, list(written))]
    for new in (site for site in written if gone and not _holds_any(site, [*dictated, *scene.dictation.sites])):
        rivals = [site for site in gone if site.parents & new.parents or are_rivals(site, new)]
        for was in rivals[:1]:
            given, said = dictated[was], written[new]
            cues = {
                "the sites are neighbours": was.touches(new),
                "the sites are of a sort": are_of_a_sort(was, new),
                "the sites are of one organ": bool(was.organs & new.organs),
                "the sites have the same parents": was.parents == new.parents,
                "the dictated site is spelled": is_spelled_in(was, given.passage, said.passage),
                "the dictated site is cleared": was in part.digest.cleared_sites,
                "the site is new in both sections": touching([new], other.sites),
                "the other section keeps the site": _holds_any(was, other.sites),
                "the other section clears the new site": new in other.cleared_sites,
            }
            problem = f"{was.name} became {new.name}".replace("_", " ")
            yield Suspicion("other place", "site", problem, given, said, holding(cues))


def _holds_any(site: Site, others: list[Site]) -> bool:
    return any(site.name in other.within or (other.name in site.within and not other.region) for other in others)


def other_prefixes(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """“Extra-articular” for “intra-articular”, wherever the two stand."""
    dictated = _prefixes(scene.dictation)
    written = _prefixes(part.digest) if dictated else {}
    for (prefix, rest), source in dictated.items():
        opposite = (OPPOSITE[prefix], rest)
        if opposite in written and opposite not in dictated and (prefix, rest) not in written:
            kind, problem = "grade" if prefix[0] == "h" else "site", f"{prefix}- became {opposite[0]}-"
            yield Suspicion("other prefix", kind, problem, source, written[opposite], (f"prefix {prefix[:2]}",))


def _prefixes(text: Digest) -> dict[tuple[str, str], Passage]:
    return {word: passage for passage in text.affirming.passages for word in prefixed(passage) if len(word[1]) > 2}
