"""What a dictation, or a section of a report, names anywhere."""

from collections.abc import Iterable
from functools import cached_property

from overread.tasks.radiology.alignment.attributes import reach, value_on
from overread.tasks.radiology.alignment.likeness import is_wide, narrowest, whereabouts
from overread.text.lexicon import Site
from overread.text.numerals import Measure
from overread.text.statements import Passage, Statement
from overread.text.vocabulary import Values

ROOT = 5
"""Words that share this many letters are taken for one."""
UNCLAIMED = frozenset(("advice", "caveat", "history", "called normal"))


class Digest:
    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        self.claims = [s for passage in passages for s in passage.statements if s.positive]
        self.denials = [s for passage in passages for s in passage.statements if not s.positive]
        self._values: dict[str, Values] = {}

    def values(self, axis: str) -> Values:
        """Those that its sentences have, and all that agree with them."""
        if axis not in self._values:
            found = (value_on(passage.attributes, axis) for passage in self.passages)
            self._values[axis] = reach(axis, frozenset().union(*found))
        return self._values[axis]

    @cached_property
    def affirming(self) -> "Digest":
        """Its sentences that affirm something."""
        return Digest(list(dict.fromkeys(claim.passage for claim in self.claims)))

    @cached_property
    def sites(self) -> list[Site]:
        """Where it finds something."""
        return narrowest(self.sites_on(None))

    def sites_on(self, side: Values | None) -> list[Site]:
        """Where it finds something that may be on that side."""
        return [site for site, own in self._sided if not (side and own) or not side.isdisjoint(own)]

    @cached_property
    def _sided(self) -> list[tuple[Site, Values | None]]:
        found = ((site, claim.attributes.get("side")) for claim in self.claims for site in whereabouts(claim))
        return list(dict.fromkeys(pair for pair in found if not is_wide(pair[0])))

    @cached_property
    def placed(self) -> dict[Site, Statement]:
        """The sites that its claims name in their own words."""
        own = (claim for claim in self.claims if "site" not in claim.inherited and claim.roles.isdisjoint(UNCLAIMED))
        return {site: claim for claim in own for site in narrowest(claim.sites) if site.parents and not site.tissue}

    @cached_property
    def claimed(self) -> list[Site]:
        """The particular sites of its claims, named or implied."""
        sites = (site for claim in self.claims for site in (*claim.sites, *whereabouts(claim)))
        return narrowest([site for site in dict.fromkeys(sites) if not is_wide(site)])

    @cached_property
    def cleared_sites(self) -> set[Site]:
        """Where it denies something, or all."""
        return {site for denial in self.denials if "site" not in denial.inherited for site in denial.sites}

    @cached_property
    def kinds(self) -> set[str]:
        return {kind for claim in self.claims for kind in claim.kinds}

    @cached_property
    def names(self) -> set[str]:
        return {finding.name for claim in self.claims for finding in claim.findings}

    @cached_property
    def signs(self) -> set[str]:
        """What may describe its findings."""
        return {sign for claim in self.claims for finding in claim.findings for sign in finding.signs}

    @cached_property
    def denied(self) -> set[str]:
        return {finding.name for denial in self.denials for finding in denial.findings}

    @cached_property
    def measures(self) -> list[Measure]:
        return [measure for passage in self.passages for measure in passage.measures]

    @cached_property
    def affirmed_roots(self) -> set[str]:
        return _roots(self.claims)

    @cached_property
    def denied_roots(self) -> set[str]:
        return _roots(self.denials)


def _roots(statements: Iterable[Statement]) -> set[str]:
    return {stem[:ROOT] for s in statements for stem in (*s.term, *s.passage.sentence.stems[s.start : s.end])}


def short(stems: Iterable[str]) -> set[str]:
    """The roots of the words that are long enough to mean something."""
    return {stem[:ROOT] for stem in stems if len(stem) > 2}


def words_of(statement: Statement) -> set[str]:
    return _roots((statement,))
