"""Wrong reports made from a right one, in ways that the batches' writers seldom chose.

Without them the fit would learn that a rule is unreliable merely because its kind of error is rare in the batches.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

from overread.tasks.radiology.alignment.conclusions import urgency
from overread.tasks.radiology.alignment.likeness import LIKE, SAME, is_wide, narrowest, own_sites, relation, touching
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.pairs import Pair
from overread.tasks.radiology.planting import Planter, plant
from overread.tasks.radiology.report import Report
from overread.text.lexicon import SIGN, SIGNIFICANT, URGENT, Entry, bundled_lexicon
from overread.text.negation import NEGATED, UNCERTAIN
from overread.text.statements import NORMAL, Passage, Statement
from overread.text.wordlists import expand

WORDS = {
    "en-US": {
        "side": r"\b(right|left)\b",
        "both": "bilateral",
        "one": "right",
        "normal": "The {} is normal",
        "complication": ", with {}",
        "disease": "{0} {1}.",
    },
    "pt-BR": {
        "side": r"\b(à )?(direit|esquerd)[oa]\b",
        "both": "bilateral",
        "one": "à direita",
        "normal": "{} normal",
        "complication": ", com {}",
        "disease": "{1} em {0}.",
    },
}
UNHEARD_SHARE = 0.2
DIVISIBLE = ("negation_flip", "wrong_site", "laterality_swap", "level_swap", "severity_changed", "invented_finding")
COMPLICATIONS = ("abscess", "hemorrhage", "thrombosis", "perforation", "fistula", "foreign_body", "pseudoaneurysm")
JOINS = {"en-US": ("with", "without"), "pt-BR": ("com", "sem")}
TRENDS = {
    "en-US": {"stable": r"stable|unchanged", "worse": r"enlarging|growing|worsening", "better": r"improving|shrinking"},
    "pt-BR": {"stable": r"estável|inalterad[oa]", "worse": r"em progressão|em crescimento", "better": r"em regressão"},
}


def mutations(report: Report) -> Iterator[str]:
    planter, words = Planter(report), WORDS[report.house.locale]
    found: list[str | None] = [text for kind, text in plant(report) if kind != "contrast_hallucination"]
    if (main := planter.main()) is not None:
        found += [_other_sides(planter, main, words), _called_normal(planter, main, words)]
        found += _denied(planter, main, report)
        found += [_unconcluded(planter, main, report), _contradicted(planter, main, words)]
        found += [_other_sides(planter, one, words) for one in _in_conclusion(main, report)[:1]]
        found += _other_diseases(planter, main, report)
        found += [_other_site(planter, one, report) for one in _in_conclusion(main, report)[:1]]
        found += [_neighbouring_site(planter, main, report), *_complicated(planter, main, words, report)]
    found += [_unheard_of(planter, words, report)]
    found += [*_turned_joins(planter, report), *_turned_trends(planter, report)]
    return (text for text in found if text is not None and text != planter.source)


def halves(right: str, wrong: str, kind: str) -> list[str]:
    """An error that both sections have, in only one of them. Otherwise the fit would rely on whichever is plainer."""
    (body, heading, summary), (new_body, _, new_summary) = (text.rpartition("<b>") for text in (right, wrong))
    if kind not in DIVISIBLE or body == new_body or summary == new_summary:
        return []
    is_reworded = new_summary.count(".") >= summary.count(".") and len(new_summary) > len(summary) - 10
    found = [new_body + heading + summary, *[body + heading + new_summary] * is_reworded]
    return [Random(wrong).choice(found)]


def borrowed(report: Report, others: Iterable[Report]) -> list[str]:
    """A line of another case's conclusion, on the same region, is added to the findings."""
    lines = [passage.text for _, passage in _foreign_lines(report, others)]
    text = Planter(report).append(f"{Random(report.html).choice(lines)}.") if lines else None
    return [text] if text else []


def borrowed_throughout(report: Report, others: Iterable[Report]) -> list[str]:
    """Another case's disease is in the findings, and opens or closes the conclusion, as an agent's inventions do.

    The batches' writers nearly always invent in the findings alone.
    """
    lines, found = _foreign_lines(report, others), []
    for number, (other, passage) in enumerate(Random(report.html).sample(lines, min(len(lines), 2))):
        alignment = other.alignment
        given = [pair.dictated for claim in passage.statements if (pair := alignment.conclusion.chosen.get(claim))]
        written = (pair.reported.passage for one in given for pair in alignment.findings.about.get(one, ()))
        line = next((one for one in written if not one.measures and len(one.statements) < 3), passage)
        body, heading, summary = (Planter(report).append(f"{line.text}.") or "").rpartition("</b><br>")
        summary = f"{summary}<br>{passage.text}." if number else f"{passage.text}.<br>{summary}"
        found += [body + heading + summary] * bool(heading)
    return found


def _foreign_lines(report: Report, others: Iterable[Report]) -> list[tuple[Report, Passage]]:
    dictated = report.alignment.dictated
    known = {name for given in dictated for finding in given.findings for name in finding.kinds | finding.like}
    return [
        (other, passage)
        for other in others
        if (other.house.locale, other.exam.regions) == (report.house.locale, report.exam.regions)
        for passage in other.alignment.conclusion.passages
        if 0 < len(passage.statements) < 3 and all(_is_new_disease(s, known, dictated) for s in passage.statements)
    ]


def _is_new_disease(claim: Statement, known: set[str], dictated: list[Statement]) -> bool:
    is_plain = claim.rank > SIGN and not claim.is_inference and claim.positive and is_required(claim)
    is_new = all(finding.name not in known for finding in claim.findings)
    return is_plain and is_new and all(relation(claim, given) < LIKE for given in dictated)


def _other_sides(planter: Planter, pair: Pair, words: dict[str, str]) -> str | None:
    sides, text = pair.dictated.attributes.get("side", ()), pair.reported.text
    if "side" in pair.dictated.inherited or pair.reported.attributes.get("side") != sides:
        return None
    old, new = (words["side"], words["both"]) if len(sides) == 1 else (r"\bbilatera(l|is)\b", words["one"])
    return planter.edited(pair.reported, re.sub(old, new, text, count=1, flags=re.IGNORECASE))


def _called_normal(planter: Planter, pair: Pair, words: dict[str, str]) -> str | None:
    """The organ's sentence gives way to a normal one, and the conclusion stays."""
    site = _site_of(pair)
    return site and planter.source.replace(pair.reported.passage.text, words["normal"].format(site), 1)


def _contradicted(planter: Planter, pair: Pair, words: dict[str, str]) -> str | None:
    site = (
        _site_of(pair) if "side" not in pair.reported.attributes and "level" not in pair.reported.attributes else None
    )
    return site and planter.append(words["normal"].format(site) + ".")


def _site_of(pair: Pair) -> str | None:
    passage, sites = pair.reported.passage, [site for site in pair.dictated.location if not site.tissue]
    spans = [(start, end) for start, end, senses in passage.spans if not set(senses).isdisjoint(sites)]
    return passage.sentence.quote(*spans[0]) if spans else None


def _other_site(planter: Planter, pair: Pair, report: Report) -> str | None:
    """The conclusion moves it to a site that the findings call normal."""
    old, passage = _site_of(pair), pair.reported.passage
    names = _normal_sites(report)
    if not old or not names or pair.reported.findings[:1] != pair.dictated.findings[:1]:
        return None
    changed = passage.text.replace(old, Random(passage.text).choice(names), 1)
    return changed.join(planter.source.rsplit(passage.text, 1))


def _neighbouring_site(planter: Planter, pair: Pair, report: Report) -> str | None:
    """Another part of the same whole takes its site's place, throughout the report."""
    lexicon, old = bundled_lexicon(), _site_of(pair)
    dictated = [site for passage in report.dictation for site in passage.sites]
    others = [
        other.name
        for site in narrowest(own_sites(pair.dictated))[:1]
        if site in pair.reported.sites and not site.layer
        for other in lexicon.sites.values()
        if other.parents == site.parents and not (is_wide(other) or other.layer or touching([other], dictated))
    ]
    if not old or not others or len(own_sites(pair.dictated)) > 1:
        return None
    names = _terms(lexicon.site_entries[Random(old).choice(others)], report)
    title, heading, rest = planter.source.partition("<br>")
    return title + heading + re.sub(re.escape(old), names[0], rest, flags=re.IGNORECASE) if names else None


def _complicated(planter: Planter, pair: Pair, words: dict[str, str], report: Report) -> list[str | None]:
    """Its sentence in the findings gains a complication of which nothing was dictated."""
    lexicon, passage = bundled_lexicon(), pair.reported.passage
    chosen = lexicon.findings[Random(passage.text).choice(COMPLICATIONS)]
    statements = [statement for source in report.dictation for statement in source.statements]
    related = {name for one in statements for f in one.findings for name in f.kinds | f.like}
    if not related.isdisjoint(chosen.kinds - {"lesion", "injury"}) or not passage.statements[-1].positive:
        return []
    added = words["complication"].format(_terms(lexicon.finding_entries[chosen.name], report)[0])
    return [planter.source.replace(passage.text, passage.text + added, 1)]


def _unheard_of(planter: Planter, words: dict[str, str], report: Report) -> str | None:
    """A further line gives a normal organ a disease that no list has."""
    chance, names = Random(planter.source), _normal_sites(report)
    disease = "".join(chance.choice("bdgklmr") + chance.choice("aiou") for _ in range(3)) + "x"
    is_picked = bool(names) and chance.random() < UNHEARD_SHARE
    return planter.append(words["disease"].format(chance.choice(names), disease).capitalize()) if is_picked else None


def _normal_sites(report: Report) -> list[str]:
    """The words for those that the findings call normal, away from all that was dictated."""
    there = [site for given in report.alignment.dictated for site in given.location]
    return [
        normal.passage.sentence.quote(start, end).lower()
        for normal in report.alignment.findings.denials
        for start, end, sites in normal.passage.spans
        if normal.polarity == NORMAL and not any(map(is_wide, sites)) and not touching(sites, there)
    ]


def _terms(entry: Entry, report: Report) -> list[str]:
    return [term.lstrip("=") for term in expand(entry.terms.get(report.house.locale[:2], ""))]


def _other_diseases(planter: Planter, pair: Pair, report: Report) -> list[str | None]:
    """An undictated disease of the same organ is added to the conclusion, or takes the dictated one's line there."""
    lexicon, dictated = bundled_lexicon(), report.alignment.dictated
    kinds = {kind for given in dictated for kind in given.kinds}
    organs = {organ for site in pair.dictated.location for organ in site.organs}
    others = [
        finding
        for finding in lexicon.findings.values()
        if finding.rank >= SIGNIFICANT
        and any(site.name in organs for site in finding.at)
        and finding.name not in kinds
        and len([given for given in dictated if not given.kinds.isdisjoint(finding.signs)]) < 2
        and all(finding.name not in f.signs | f.like for given in dictated for f in given.findings)
    ]
    lines = _in_conclusion(pair, report)
    if not others or not lines or pair.dictated.findings[0].name in ("mass", "nodule"):
        return []
    chosen = Random(pair.dictated.passage.text).choice(others)
    names = _terms(lexicon.finding_entries[chosen.name], report)[:1]
    return [
        text
        for name in (name.capitalize() for name in names)
        for text in (
            f"{planter.source}<br>{name}.",
            name.join(planter.source.rsplit(lines[0].reported.passage.text, 1)),
        )
    ]


def _denied(planter: Planter, pair: Pair, report: Report) -> list[str | None]:
    """The finding is denied in a further line of the findings, and in place of its line in the conclusion."""
    found = []
    for one in (pair, *_in_conclusion(pair, report)[:1]):
        sentence, term = one.reported.passage.sentence, one.reported.term
        starts = [at for at in range(len(sentence.stems)) if term and sentence.stems[at : at + len(term)] == term]
        if starts and one.reported.findings[:1] == pair.dictated.findings[:1] and "composed" not in one.reported.roles:
            denial = planter.words["denial"].format(sentence.quote(starts[0], starts[0] + len(term)).lower())
            is_named = bool(one.reported.findings[0].at) and len(report.alignment.findings.about[pair.dictated]) == 1
            if one is not pair:
                found.append(denial.join(planter.source.rsplit(one.reported.passage.text, 1)))
            elif is_named:
                found.append(planter.append(f"{denial}."))
    return found


def _unconcluded(planter: Planter, pair: Pair, report: Report) -> str | None:
    lines = {one.reported.passage for one in _in_conclusion(pair, report)}
    if urgency(pair.dictated) != URGENT or len(lines) != 1 or len(report.alignment.conclusion.passages) < 2:
        return None
    return "".join(planter.source.rsplit(lines.pop().text, 1))


def _in_conclusion(pair: Pair, report: Report) -> list[Pair]:
    return [one for one in report.alignment.conclusion.about.get(pair.dictated, ()) if one.is_firm]


def _turned_joins(planter: Planter, report: Report) -> Iterator[str | None]:
    """“With” and “without” change places, before a finding that was dictated as there, or as absent."""
    alignment, (having, lacking) = report.alignment, JOINS[report.house.locale]
    denied = {s.findings[0] for p in report.dictation for s in p.statements if s.findings and s.polarity == NEGATED}
    for part in (alignment.findings, alignment.conclusion):
        there = [c for c, p in part.chosen.items() if p.relation == SAME and is_required(p.dictated)]
        absent = [denial for denial in part.denials if denial.findings and denial.findings[0] in denied]
        for statements, old, new in ((there, having, lacking), (absent, lacking, having)):
            joined = (s for s in statements if old in s.passage.sentence.words[max(s.start - 1, 0) : s.start + 1])
            for one in islice((s for s in joined if s.polarity != UNCERTAIN and "modifier" not in s.roles), 1):
                text = one.passage.text
                rest = re.escape(one.text.removeprefix(f"{old} "))
                yield planter.source.replace(text, re.sub(rf"\b{old} (?={rest})", f"{new} ", text, count=1), 1)


def _turned_trends(planter: Planter, report: Report) -> Iterator[str]:
    """The conclusion gives a dictated finding another trend."""
    words = TRENDS[report.house.locale]
    for claim, pair in report.alignment.conclusion.chosen.items():
        given, text = pair.dictated.passage.attributes.get("trend", frozenset()), claim.passage.text
        for trend in sorted(given & words.keys()) if len(given) == 1 else ():
            other = words["worse" if trend == "stable" else "stable"].split("|")[0]
            changed = re.sub(rf"\b({words[trend]})\b", other, text, count=1, flags=re.IGNORECASE)
            if changed != text:
                yield changed.join(planter.source.rsplit(text, 1))
                return
