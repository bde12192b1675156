"""How alike two statements are in what they name and where."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from overread.text.derivation import UNLISTED
from overread.text.lexicon import SIGN, Finding, Site
from overread.text.statements import Passage, Statement

UNRELATED, VAGUE, DESCRIBES, LIKE, KIN, SAME = 0, 2, 3, 4, 5, 6
RELATIONS = {VAGUE: "same site", DESCRIBES: "description", LIKE: "similar", KIN: "wider or narrower", SAME: "same"}
ELSEWHERE, UNPLACED, AROUND, THERE = -3, 0, 1, 2

# Too wide to say that two statements mean one finding.
_WIDE = frozenset(("lesion", "abnormality", "signal_change", "injury", "variant"))
_GENERAL = frozenset(("lesion", "mass", "nodule", "neoplasm", "inflammation", "infection", "enlargement"))
_SKELETON = frozenset(("bone", "joint", "spine", "upper_limb", "lower_limb", "chest_wall"))
_ROOT = 6  # Unlisted words that share this many letters are one word.
_RECENT = 512  # Many rules ask the same of one report's statements, which do not change once they are paired.


@lru_cache(maxsize=_RECENT)
def relation(reported: Statement, dictated: Statement) -> int:
    best = UNRELATED
    for said in reported.findings:
        for given in dictated.findings:
            if said.name == given.name:
                return SAME
            if said.name in given.kinds or given.name in said.kinds:
                best = max(best, DESCRIBES if said.name in _WIDE or given.name in _WIDE else KIN)
            elif _are_siblings(said, given) and not reported.parts.isdisjoint(dictated.parts):
                best = KIN  # "Partial tear" and "complete tear": their attributes tell them apart.
            elif _are_alike(said, given):
                best = max(best, LIKE if given.name in said.like else DESCRIBES)
            elif best < DESCRIBES and (describes(said, given) or describes(given, said)):
                best = DESCRIBES
    if best < LIKE and any(
        f.name in one.parts for one, other in ((reported, dictated), (dictated, reported)) for f in other.findings
    ):
        best = DESCRIBES  # "Distortion" and "architectural distortion"
    if best < LIKE and shares_a_word(reported, dictated):
        return LIKE if is_unlisted(reported) or is_unlisted(dictated) else max(best, VAGUE)
    return best


def _are_alike(one: Finding, other: Finding) -> bool:
    return not one.like.isdisjoint(other.kinds) or not other.like.isdisjoint(one.kinds)


def _are_siblings(one: Finding, other: Finding) -> bool:
    return not (one.kinds & other.kinds) <= _WIDE


def describes(one: Finding, other: Finding) -> bool:
    """A named disease is no sign of another, though both be nodules or both inflammations."""
    is_named = one.rank > SIGN and bool(one.at) and other.rank > SIGN and bool(other.at)
    if one.name in other.sign_kinds:
        return True
    shared = one.kinds & other.signs
    return bool(shared) and (not is_named or not shared <= other.kinds | _GENERAL)


def is_a_thing(statement: Statement) -> bool:
    """A disease or a lesion, and not merely how something looks."""
    return statement.rank > SIGN or ("lesion" in statement.kinds and "modifier" not in statement.roles)


def is_unlisted(statement: Statement) -> bool:
    return not statement.findings or statement.findings[0].name[0] == UNLISTED or "abnormality" in statement.kinds


@lru_cache(maxsize=_RECENT)
def roots(statement: Statement) -> set[str]:
    names = [finding.name[1:] for finding in statement.findings if finding.name[0] == UNLISTED]
    return {word[:_ROOT] for word in (*statement.unknown, *names) if len(word) > 2}


@lru_cache(maxsize=_RECENT)
def all_roots(statement: Statement) -> set[str]:
    return {
        stem[:_ROOT] for stem in (*statement.term, *statement.passage.sentence.stems[statement.start : statement.end])
    }


def shares_a_word(one: Statement, other: Statement) -> bool:
    """A word that no list has, in one of them, is in the other too."""
    return any(
        (first.unknown or is_unlisted(first)) and not roots(first).isdisjoint(all_roots(second))
        for first, second in ((one, other), (other, one))
    )


@lru_cache(maxsize=_RECENT)
def whereabouts(statement: Statement) -> list[Site]:
    """The sites that it names, and those that its finding implies where these add something."""
    named = [site for site in statement.sites if not site.tissue]
    if not statement.location and statement.passage.section != "dictation" and len(statement.passage.statements) < 4:
        named = [site for site in statement.passage.sites if not site.tissue]  # "A mass erodes the clivus"
    implied = [site for finding in statement.findings for site in finding.at if not site.tissue]
    if named and implied:
        narrow = [site for site in implied if not is_wide(site)]
        implied = [] if _is_named(statement, named, narrow) else narrow
    return narrowest(named + implied or statement.sites or [s for finding in statement.findings for s in finding.at])


def _is_named(statement: Statement, named: list[Site], implied: list[Site]) -> bool:
    return "site" not in statement.inherited and touching(narrowest(named), implied) and not all(map(is_wide, named))


def narrowest(sites: Sequence[Site]) -> list[Site]:
    if len(sites) < 2:
        return list(sites)
    wider = {name for site in sites for name in site.within if name != site.name}
    return [site for site in dict.fromkeys(sites) if site.name not in wider]


def touching(these: Sequence[Site], those: Sequence[Site]) -> bool:
    return any(one.touches(other) for one in these for other in those)


def own_sites(statement: Statement) -> list[Site]:
    """The particular sites in its own words, and not those that it inherits or that its finding implies."""
    return [] if "site" in statement.inherited else [site for site in statement.sites if not is_wide(site)]


def are_nested(these: Iterable[Site], those: Collection[Site]) -> bool:
    """One is part of the other, and not merely near it."""
    return any(one.name in other.within or other.name in one.within for one in these for other in those)


def nearness(these: Sequence[Site], those: Sequence[Site]) -> int:
    if not these or not those:
        return UNPLACED
    pairs = [(one, other) for one in these for other in those if one.touches(other)]
    if pairs:
        return THERE if any(not is_wide(one) and not is_wide(other) for one, other in pairs) else AROUND
    if any(
        (one.layer or other.layer) and (one.organs & other.organs or "brain" in one.within & other.within)
        for one in these
        for other in those
    ):
        return AROUND
    if these[0].tissue or those[0].tissue:
        tissue, others = (these[0], those) if these[0].tissue else (those[0], these)
        is_soft = all(not is_wide(other) and other.within.isdisjoint(_SKELETON) for other in others)
        return ELSEWHERE if "bone" in tissue.within and is_soft else UNPLACED
    return ELSEWHERE


def is_wide(site: Site) -> bool:
    return site.tissue or site.region or not site.parents


def are_rivals(one: Site, other: Site) -> bool:
    """Two parts of one organ, or two of a kind, of which a finding is in one or the other.

    Not so a lobe and its cortex: a finding can be in both.
    """
    if one.layer or other.layer:
        return one.layer and other.layer and bool(one.organs & other.organs)
    return not is_wide(one) and not is_wide(other) and bool(one.organs & other.organs or one.parents & other.parents)


def is_spelled_in(site: Site, source: Passage, other: Passage) -> bool:
    """The words that name the site in one sentence are in the other, whatever they were taken for there."""
    taken = {
        at
        for start, end, sites in other.spans
        if end > start + 2 and any(s.tissues & site.tissues for s in sites)
        for at in range(start, end)
    }
    words = [word for at, word in enumerate(other.sentence.words) if at not in taken]
    for start, end, sites in source.spans:
        starts = [stem[: max(5, len(stem) - 2)] for stem in source.sentence.stems[start:end] if len(stem) > 3]
        is_counted = any(word[0].isdigit() for word in source.sentence.words[start:end])  # "4th ventricle"
        if site in sites and starts and not is_counted and all(any(w.startswith(s) for w in words) for s in starts):
            return True
    return False


def are_of_a_sort(one: Site, other: Site) -> bool:
    """Two veins, two bones or two organs. A vein and a forearm may be two ways to say one place."""
    return bool(one.tissues & other.tissues) or not (one.tissues or other.tissues)
