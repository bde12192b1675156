"""Which of a word's senses the exam allows."""

from dataclasses import replace

from overread.text.lexicon import Site
from overread.text.vocabulary import Meaning


def derived_site(meaning: Meaning, regions: frozenset[str]) -> Meaning | None:
    """A guess from a word's form is believed only within the exam."""
    sites = tuple(site for site in meaning.sites if site.tissue or not site.within.isdisjoint(regions))
    return replace(meaning, sites=sites) if sites else None


def narrowed(meaning: Meaning, regions: frozenset[str], is_one_word: bool) -> Meaning:
    """The senses that fit the exam best: "ventricle" is one thing in the head and another in the chest."""

    def fit(site: Site) -> int:
        return len(site.within & regions)

    sites, findings = meaning.sites, meaning.findings
    if sites and regions:
        best = max(map(fit, sites))
        has_other_sense = bool(meaning.attributes or meaning.roles - {"eponym"} or findings)
        sites = tuple(s for s in sites if s.tissue or (fit(s) == best and (best or not has_other_sense)))

    if sites and findings and any(fit(site) > 1 for site in sites) and not any(finding.at for finding in findings):
        findings = ()  # In the ear, "esporão" is the scutum and no spur.
    if len(findings) > 1:
        findings = tuple(finding for finding in findings if not finding.at or any(map(fit, finding.at))) or findings
    if (
        len(findings) == 1
        and is_one_word
        and findings[0].at
        and regions
        and not any(site.tissue or fit(site) for site in findings[0].at)
    ):
        findings = (replace(findings[0], at=()),)  # Synechiae in a vein are not the uterus's.
    sides = [site.side for site in sites if site.side]
    attributes = ({"side": frozenset(sides[-1:])} if sides else {}) | meaning.attributes
    return Meaning(findings, sites, attributes, meaning.property, meaning.change, meaning.normal, meaning.roles)
