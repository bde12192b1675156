"""What a statement's finding is, now that its site is known."""

from math import inf

from overread.text.composing import TRENDS
from overread.text.lexicon import SIGN, Finding
from overread.text.negation import NEGATED
from overread.text.scales import scale_names
from overread.text.statements import Statement
from overread.text.trends import trend_of
from overread.text.vocabulary import Vocabulary
from overread.text.wordlists import has_root

_WASTING = frozenset(("kidney", "testis", "thyroid"))
_TUBES = frozenset(("vessel", "artery", "vein", "ureter", "bladder"))
_OF_BONE = frozenset(("fracture", "lysis", "sclerosis", "osteoporosis", "osteopenia", "osteomyelitis"))
_OF_EITHER = frozenset(("defect", "postoperative", "device", "erosion", "thickening", "deformity", "collapse"))


class Namer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._lexicon = vocabulary, vocabulary.lexicon

    def name(self, statement: Statement, *, terse: bool) -> None:
        """Settle its senses, kinds and rank. In `terse` text a finding may go unspoken."""
        self._settle(statement, terse)
        if statement.attributes.get("trend") == TRENDS[1] and _may_be_wasting(statement):
            statement.attributes["trend"] = TRENDS[0] | TRENDS[1]
        is_compared = len(statement.measures) > 1 and "trend" not in statement.attributes
        if is_compared and (trend := trend_of(statement.measures, [statement])):
            statement.attributes["trend"] = trend
            statement.inherited.add("trend")

    def _settle(self, statement: Statement, terse: bool) -> None:
        if terse and statement.positive:
            statement.findings = statement.findings or self._unspoken(statement)
            if statement.findings and statement.measures and _is_node(statement) and not statement.findings[0].at:
                statement.findings += (self._lexicon.findings["lymphadenopathy"],)
        elif statement.positive and not (statement.findings or statement.unknown):
            statement.findings = self._elided(statement)
        if (
            terse
            and statement.polarity == NEGATED
            and not (statement.findings or statement.unknown)
            and _is_node(statement)
        ):
            statement.findings = (self._lexicon.findings["lymphadenopathy"],)  # "No nodes"
        if not statement.findings:
            return
        if "level" in statement.attributes and not statement.location:
            statement.sites = [self._lexicon.sites["spine"]]
        if len(statement.term) > 1:
            words = (self._vocabulary.look_up([stem]) for stem in statement.term)
            statement.parts = {finding.name for word in words if word for finding in word.findings}
        self._unless_elsewhere(statement)
        if (
            statement.findings[0].name == "opacity"
            and has_root(statement.term, "root opacify")
            and _is_filled(statement)
        ):
            statement.roles.add("called normal")
        _choose_bone_or_brain(statement)
        named = self._named_at_site(statement)
        statement.findings = senses = (*statement.findings, *named)
        statement.kinds = senses[0].kinds if len(senses) == 1 else frozenset().union(*(f.kinds for f in senses))
        is_a_look = (
            "composed" in statement.roles
            and not named
            and senses[0].name in ("atrophy", "stenosis")
            and not statement.sites
        )
        statement.rank = SIGN if is_a_look else max(finding.rank for finding in named or senses)
        if named:
            statement.roles.add("described")
        if terse and "stenosis" in statement.kinds and "grade" not in statement.attributes:
            _infer_grade(statement)

    def _unless_elsewhere(self, statement: Statement) -> None:
        """In "patellar chondropathy, grade 3, and trochlear, grade 1", the second is not the patella's."""
        finding, sites = statement.findings[0], [site for site in statement.sites if not site.tissue]
        if not finding.at or not sites or any(site.touches(home) for site in sites for home in finding.at):
            return
        twins = (s for s in statement.passage.statements if s is not statement and s.start == statement.start)
        if "item" in statement.roles or any(s.term == statement.term and set(s.sites) & set(finding.at) for s in twins):
            wider = [
                kind for name in sorted(finding.kinds) if not (kind := self._lexicon.findings.get(name, finding)).at
            ]
            statement.findings = (max(wider, key=lambda kind: len(kind.kinds)),) if wider else statement.findings

    def _named_at_site(self, statement: Statement) -> list[Finding]:
        """An enlarged liver is hepatomegaly. Gas in the bowel, unless in its wall, is nothing."""
        sites = statement.sites
        if not sites:
            return []
        if statement.findings[0].name == "gas" and "wall" in statement.roles and all(site.airy for site in sites):
            return [self._lexicon.findings["pneumatosis"]] if "abdomen" in sites[0].within else []
        if statement.findings[0].name == "gas" and all(site.airy for site in sites):
            is_plain = "aspect" not in statement.roles and "site" not in statement.inherited
            statement.roles |= {"called normal"} if is_plain else set()
            return []
        names = (pair for general in statement.findings for pair in self._lexicon.named_at.get(general.name, ()))
        within = sites[0].within.union(*(site.within for site in sites[1:]))
        return list({finding: None for site, finding in names if site in within})

    def _elided(self, statement: Statement) -> tuple[Finding, ...]:
        """What a report leaves to be understood: "suspicious nodes", "mild in front but severe behind"."""
        if _is_node(statement) and statement.has("nature", "suspicious"):
            return (self._lexicon.findings["lymphadenopathy"],)
        earlier = statement.passage.statements[: statement.passage.statements.index(statement)]
        graded = [other for other in earlier if other.positive and other.findings and "grade" in other.attributes]
        is_placed = bool(statement.sites) and "site" not in statement.inherited and not statement.measures
        return graded[-1].findings[:1] if graded and is_placed and "grade" in statement.attributes else ()

    def _unspoken(self, statement: Statement) -> tuple[Finding, ...]:
        """What "Spleen 16 cm", "Suspicious nodes" and "Another, 8 mm, in the pons" leave to be understood."""
        known, is_node = self._lexicon.findings, _is_node(statement)
        limits = [site.largest for site in ([self._lexicon.sites["lymph_node"]] if is_node else statement.sites)]
        is_large = any(max(m.values) > limit.get(m.kind, inf) for m in statement.measures for limit in limits)
        if is_large or (is_node and statement.has("nature", "suspicious")):
            statement.roles.add("unspoken")
            return known["enlargement"], known["dilatation"]
        if (
            (statement.sites or "side" in statement.attributes)
            and "continues" not in statement.roles
            and statement.measures
            and not scale_names().isdisjoint(statement.attributes)
        ):
            return (known["lesion"],)
        if statement.sites and statement.unknown and "grade" in statement.attributes:
            return (known["abnormality"],)
        return () if statement.unknown else _as_before(statement)


def _may_be_wasting(statement: Statement) -> bool:
    """A kidney or a gland that is "smaller than before" may be the worse for it."""
    is_a_look = statement.rank == SIGN and statement.kinds.isdisjoint(("lesion", "enlargement", "dilatation"))
    is_an_organ = is_a_look and any(site.name in _WASTING for site in statement.sites)
    return is_an_organ or ("atrophy" in statement.kinds and "composed" not in statement.roles)


def _is_filled(statement: Statement) -> bool:
    """Contrast opacifies a healthy aorta or ureter."""
    return bool(statement.sites) and all(not site.within.isdisjoint(_TUBES) for site in statement.sites)


def _is_node(statement: Statement) -> bool:
    return any("lymph_node" in site.within for site in statement.sites)


def _as_before(statement: Statement) -> tuple[Finding, ...]:
    passage = statement.passage
    earlier = passage.statements[: passage.statements.index(statement)]
    if "dominant" in statement.roles and statement.measures:  # "Cysts. Right kidney 17 cm. Largest on the left, 5 cm."
        for _ in range(3):
            if not any(other.findings for other in earlier) and passage.previous:
                passage = passage.previous
                earlier = passage.statements
        earlier = earlier[::-1]
    elif (
        statement.attributes.keys() >= {"side", "grade"}
        and not statement.measures
        and (not statement.sites or "site" in statement.inherited or "level" in statement.attributes)
    ):
        earlier = earlier or (passage.previous.statements if passage.previous else [])  # "Mild on the left."
    elif (statement.sites and "extent" in statement.attributes) or (
        "rest" in statement.roles and statement.measures and (statement.sites or statement.attributes)
    ):
        earlier = earlier or (passage.previous.statements if passage.previous else [])
    else:
        return ()
    models = [other for other in earlier if other.positive and other.findings]
    models = [other for other in models if "grade" in other.attributes and "grade" in statement.attributes] or models
    if statement.measures:  # A size is a lesion's, and not that of the way it looks.
        things = [other for other in models if other.findings[0].rank > SIGN or "lesion" in other.kinds]
        looks = [] if "rest" in statement.roles else models
        models = [other for other in things if other.measures] or things or looks
    return next((other.findings[:1] for other in models), ())


def _infer_grade(statement: Statement) -> None:
    """The scales differ on where moderate starts and ends, but none calls 75% mild."""
    for share in (
        max(measure.values) for measure in statement.measures if measure.kind == "share" and not measure.prior
    ):
        statement.attributes["grade"] = frozenset("012" if share < 50 else "123" if share < 60 else "23")
        statement.inherited.add("grade")


def _choose_bone_or_brain(statement: Statement) -> None:
    """A frontal fracture is in the bone, and a frontal infarct in the lobe."""
    finding = statement.findings[0]
    homes = [*finding.at, *(site for site in statement.sites if site.tissue)]
    is_bony = finding.kinds & _OF_BONE or any("bone" in site.within for site in homes)
    is_soft = any("soft_tissue" in site.within for site in statement.sites)
    unmeant = "brain" if is_bony else None if is_soft or finding.kinds & _OF_EITHER else "bone"
    for _, _, senses in statement.passage.spans if unmeant else ():
        if any("brain" in site.within for site in senses) and any("bone" in site.within for site in senses):
            statement.sites = [site for site in statement.sites if site not in senses or unmeant not in site.within]
