"""How a finding compares with the last exam, and which side has more of it."""

from collections.abc import Iterator
from itertools import combinations

from overread.tasks.radiology.alignment.attributes import KINDS, shared, spell
from overread.tasks.radiology.alignment.likeness import KIN, relation
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.statements import Passage, Statement
from overread.text.trends import trend_of
from overread.text.vocabulary import Values

_MOST_CLAIMS = 40  # Keeps the cost linear.


def other_trends(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """It is better, worse or stable, where the dictation says another of the three."""
    dictated = {passage: trend for passage in scene.dictation.passages if (trend := _trend(passage))}
    for claim, link in scene.findings.chosen.items() if part is scene.conclusion else ():
        if trend := _trend(claim.passage):
            dictated.setdefault(link.dictated.passage, trend)  # The findings spell out what the dictation left terse.
    given = frozenset().union(*dictated.values())
    for passage in part.digest.affirming.passages if dictated else ():
        said = _trend(passage)
        if not said or any("advice" in s.roles and "trend" in s.attributes for s in passage.statements):
            continue
        sources = {pair.dictated.passage for s in passage.statements if (pair := part.chosen.get(s))}
        firm = {p.dictated.passage for s in passage.statements if (p := part.chosen.get(s)) and p.is_firm}
        own = [source for source in dictated if _is_about(source, firm or sources)]
        was = frozenset().union(*(dictated[source] for source in own or dictated))
        is_wasting = "better" in was and any(
            s.kinds & {"atrophy", "thinning"} and "composed" not in s.roles for s in passage.statements
        )
        if said.isdisjoint(was) and not is_wasting:  # Smaller kidneys are the more atrophic.
            cues = {
                "the trend is new": said.isdisjoint(given),
                "its own sentence has another trend": bool(own),
                "the trend is reversed": "stable" not in said | was,
                "the other section has the trend": any(said & _trend(p) for p in scene.other_part(part).passages),
                "it is called new": "new" in said,
            }
            if said.isdisjoint(given) and (own or (sources and not ("new" in said or firm))):
                is_unbacked = part is scene.conclusion and not cues["the other section has the trend"]
                rule = "trend of its own" if own and is_unbacked else "new trend"
            else:
                rule = "other trend"
            kind = "conclusion" if part is scene.conclusion else "grade"
            problem = f"{spell('trend', was)} became {spell('trend', said)}"
            yield Suspicion(rule, kind, problem, next(iter(own or dictated)), passage, holding(cues))


def _is_about(source: Passage, sources: set[Passage]) -> bool:
    """A sentence without a finding speaks of the one before it, and "Both stable" of the two before it."""
    before = [source.previous]
    is_plural = source.sentence.words[0].endswith("s") or any("both" in s.roles for s in source.statements)
    if source.previous and is_plural:
        before.append(source.previous.previous)
    return source in sources or (not sources.isdisjoint(before) and not any(s.findings for s in source.statements))


def _trend(passage: Passage) -> Values:
    claims = [statement for statement in passage.statements if statement.positive]
    stated = frozenset().union(*(claim.attributes.get("trend", ()) for claim in claims))
    if "better" in stated and any("atrophy" in s.kinds and "composed" not in s.roles for s in passage.statements):
        return frozenset()  # To shrink is then to worsen.
    if stated == {"worse"} and any("necrosis" in s.kinds and "malignancy" in t.kinds for s in claims for t in claims):
        return frozenset()  # More necrosis in a tumour may be a response.
    is_only_earlier = bool(passage.measures) and all(measure.prior for measure in passage.measures)
    sized = passage.previous
    while is_only_earlier and sized is not None and not sized.measures:  # "Cyst, 3 cm. Benign. Was 2 cm."
        sized = sized.previous
    if is_only_earlier and sized:
        return stated or trend_of(passage.measures + sized.measures, sized.statements)
    return stated | trend_of(passage.measures, claims)


def other_dominance(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """It is "greater on the left", where the dictation has more of it on the right."""
    said = [p for p in part.passages if len(p.dominant) == 1 and not _is_one_of_a_side(p, scene)]
    dictated = list(_dominant_sides(scene)) if said else []
    for passage in said if dictated else ():
        if all(side != passage.dominant for side, _ in dictated):
            side, source = dictated[0]
            problem = f"more on the {spell('side', side)} became more on the {spell('side', passage.dominant)}"
            is_linked = any(
                p.dictated.passage is source for s in passage.statements for p in part.candidates.get(s, ())
            )
            yield Suspicion("turned dominance", "side", problem, source, passage, ("they are linked",) * is_linked)


def _is_one_of_a_side(passage: Passage, scene: Scene) -> bool:
    """“The largest on the left measures 2 cm”, as dictated, makes that side no worse than the other."""
    there = (given for given in scene.places if given.attributes.get("side") == passage.dominant)
    return len(passage.attributes.get("side", ())) < 2 and any(shared(passage.measures, g.measures) for g in there)


def _dominant_sides(scene: Scene) -> Iterator[tuple[Values, Passage]]:
    yield from ((p.dominant, p) for p in scene.dictation.passages if len(p.dominant) == 1)
    sided = [s for s in scene.dictation.claims if len(s.attributes.get("side", ())) == 1][:_MOST_CLAIMS]
    for one, other in combinations(sided, 2):
        is_alike = relation(one, other) >= KIN or not (one.findings and other.findings)
        if is_alike and one.attributes["side"] != other.attributes["side"] and (greater := _greater(one, other)):
            yield greater.attributes["side"], greater.passage


def _greater(one: Statement, other: Statement) -> Statement | None:
    amounts: list[tuple[float, float]] = [
        (max(first.values), max(second.values))
        for first in one.measures
        for second in other.measures
        if first.kind == second.kind and not (first.prior or second.prior)
    ]
    for axis in sorted(one.attributes.keys() & other.attributes.keys() - (KINDS.keys() - {"grade"})):
        classes = max(one.attributes[axis])[0], max(other.attributes[axis])[0]
        amounts += [(int(classes[0]), int(classes[1]))] if all(map(str.isdigit, classes)) and not amounts else []
    return next((one if first > second else other for first, second in amounts if first != second), None)


def turned_relation(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """It is called contralateral, where it was dictated on the side of the main finding."""
    for claim, pair in part.chosen.items():
        is_relative = "contralateral" in claim.roles and "side" not in claim.attributes and pair.relation >= KIN
        if is_relative and "displacement" not in claim.kinds and "called normal" not in claim.roles:
            first = [g for g in scene.places if "side" in g.attributes and g.findings and "history" not in g.roles][:1]
            before = [s for s in claim.passage.statements if s.start < claim.start and "side" in s.attributes]
            reference = next((s.attributes["side"] for s in before[-1:] + first if s is not pair.dictated), frozenset())
            if len(reference) == 1 and reference == pair.dictated.attributes.get("side"):
                problem = f"{spell('side', reference)} became contralateral"
                yield Suspicion("turned relation", "side", problem, pair.dictated, claim)
