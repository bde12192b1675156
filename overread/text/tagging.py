"""A sentence as a row of tags: the terms, numbers and punctuation that it is made of."""

from dataclasses import replace
from typing import Any

from overread.text.derivation import Derivation
from overread.text.numerals import ELAPSED, ROMAN, Measure, Quantity
from overread.text.quantities import quantities
from overread.text.scales import UNNAMED
from overread.text.senses import derived_site, narrowed
from overread.text.tokens import Sentence, tokenizer
from overread.text.vocabulary import MEANING, Meaning, Vocabulary
from overread.text.wordlists import word_lists
from overread.text.words import fold

Tag = tuple[int, int, Meaning | Measure | None]
"""Tokens from and to, and what they mean; None for a word that no list has."""

_VESSELS = frozenset(("vein", "artery"))
_PARTS = frozenset(("head", "neck", "spine", "chest", "abdomen", "pelvis", "upper_limb", "lower_limb"))
_POUCHES = frozenset(("hernia", "aneurysm", "diverticulum"))
_OF_ORGANS = frozenset(("infarct", "cyst", "calculus", "laceration", "mass", "nodule", "atrophy", "ischemia"))


class Tagger:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._quantities = quantities(vocabulary.locale)
        grammar = word_lists(vocabulary.locale, "grammar")
        self._derivation = Derivation(vocabulary)
        self._endings = self._derivation.endings
        stem = tokenizer(vocabulary.locale).stem
        self._joiners = frozenset((",", "/", *grammar["and"]))
        self._head_comes_first = "noun first" in grammar
        self._heads = frozenset(stem(fold(word)) for word in grammar["shared noun"])
        self._vessel_heads = {name: stem(fold(grammar[name][0])) for name in sorted(_VESSELS)}
        self._in_sight: dict[frozenset[str], frozenset[str]] = {}
        self._adjectival = tuple(grammar["vessel ending"])
        self._senses: dict[tuple[Meaning, frozenset[str], bool], Meaning] = {}

    def tags(self, sentence: Sentence, regions: frozenset[str]) -> list[Tag]:
        """`regions` are those of the exam, which decide between a term's senses."""
        stems, root = sentence.stems, self._vocabulary.trie
        numbers = {quantity.start: quantity for quantity in self._quantities.find(sentence)}
        words, exact = sentence.words, self._vocabulary.exact
        if numbers and regions and regions.isdisjoint(("spine", "neck", "chest")):
            numbers = {at: q for at, q in numbers.items() if q.axis != "level" or not _is_no_level(words[at], regions)}
        tags: list[Tag] = []
        start, size = 0, len(stems)
        while start < size:
            meaning, end = self._longest(stems, start) if stems[start] in root else (None, start + 1)
            if meaning and meaning.sites and end > start + 1:
                meaning, end = self._unless_it_cuts_a_name(stems, start, end, meaning)
            if meaning and meaning.sites and end > start + 1 and self._hides_a_site(meaning, stems[start], regions):
                meaning, end = root[stems[start]][MEANING], start + 1
            if meaning and "no contrast" in meaning.roles and self._is_followed_by_a_leak(stems, end):
                meaning, end = root[stems[start]].get(MEANING), start + 1  # "Without contrast extravasation"
            if end == start + 1 and words[start] in exact:
                meaning = exact[words[start]]
            if numbers:
                inside = [numbers[index] for index in range(start, end) if index in numbers]
                tags += [(q.start, q.end, _meaning_of(q)) for q in inside]
                if (
                    inside
                    and inside[0].start == start
                    and inside[0].end >= end
                    and not (meaning and (meaning.findings or meaning.sites))
                ):
                    start = inside[0].end
                    continue
            if (meaning is None or "eponym" in meaning.roles) and (
                scale := self._quantities.eponymous(sentence, start)
            ):
                meaning, end = Meaning(attributes={scale.axis: scale.values}), scale.end
            elif meaning is None and _is_a_class(sentence, start, tags):
                meaning = Meaning(attributes={UNNAMED: frozenset((ROMAN[words[start]],))})
            elif meaning is None:
                meaning = self._derivation.meaning(words[start], stems[start])
                if meaning is not None and meaning.sites:
                    meaning = derived_site(meaning, regions)
            elif meaning.normal is not None and end > start + 1:  # "Enhances normally"
                tags += [tag for tag in self._inner(stems, start, end) if isinstance(tag[2], Meaning) and tag[2].roles]
            elif meaning.sites or meaning.findings:
                meaning = self._sense(
                    meaning, regions, is_one_word=end == start + 1 and not words[start].endswith(self._endings)
                )
                if end == start + 1 and regions and meaning.sites:
                    meaning = self._unless_far(meaning, regions)
                if end > start + 1:
                    tags += self._inner(stems, start, end)
                    if end == start + 3 and self._is_inset(stems, start, start + 1, root[stems[start]]):
                        inset = self._sense(root[stems[start + 1]][MEANING], regions)
                        tags.append((start + 1, start + 2, Meaning(sites=inset.sites)))
                    meaning = self._unless_foreign(meaning, stems[start:end], regions)
            tags.append((start, end, meaning))
            start = max(end, inside[-1].end) if numbers and inside else end
        if regions:
            self._drop_strays(tags, regions)
        _drop_necks(tags)
        if not self._joiners.isdisjoint(words) or not _VESSELS.isdisjoint(regions):
            self._share_heads(sentence, tags, regions)
        return tags

    def _longest(self, stems: list[str], start: int) -> tuple[Meaning | None, int]:
        """The longest term that starts there, and its end."""
        node = self._vocabulary.trie.get(stems[start], {})
        meaning, end = node.get(MEANING), start + 1
        if len(node) > (meaning is not None):
            for index in range(start + 1, len(stems)):
                if stems[index] in node:
                    node = node[stems[index]]
                    if MEANING in node:
                        meaning, end = node[MEANING], index + 1
                elif stems[index] not in self._vocabulary.skipped and not self._is_inset(stems, start, index, node):
                    break
        return meaning, end

    def _unless_it_cuts_a_name(self, stems: list[str], start: int, end: int, meaning: Meaning) -> tuple[Meaning, int]:
        """“Bainha do flexor” gives its last word up to “flexor longo do hálux”."""
        following, last = self._longest(stems, end - 1)
        if following and following.sites and last > end + 1:
            shorter, stop = self._longest(stems[: end - 1], start)
            if shorter is not None and shorter.sites:
                return shorter, stop
        return meaning, end

    def _hides_a_site(self, meaning: Meaning, first: str, regions: frozenset[str]) -> bool:
        """In a pelvis, "reto inferior" is the rectum and no muscle of the eye."""
        if meaning.findings or any(not site.within.isdisjoint(regions) for site in meaning.sites):
            return False
        word = self._vocabulary.trie[first].get(MEANING)
        is_far = not self._unless_far(meaning, regions).sites
        return is_far and word is not None and any(not s.tissue and s.within & regions for s in word.sites)

    def _drop_strays(self, tags: list[Tag], regions: frozenset[str]) -> None:
        """Outside the exam, an adjective is no site of a disease that has its own: "isthmic spondylolisthesis"."""
        step = -1 if self._head_comes_first else 1
        for number, (start, end, meaning) in enumerate(tags):
            if isinstance(meaning, Meaning) and meaning.sites and end == start + 1 and 0 <= number + step < len(tags):
                noun = tags[number + step][2]
                homes = noun.findings[0].at if isinstance(noun, Meaning) and noun.findings else ()
                if any(site.within & regions for site in homes) and not any(
                    site.tissue or site.within & regions or site.touches(home)
                    for site in meaning.sites
                    for home in homes
                ):
                    tags[number] = (start, end, Meaning())

    def _share_heads(self, sentence: Sentence, tags: list[Tag], regions: frozenset[str]) -> None:
        """“Femoral and popliteal veins” names two veins, and so does “femoral” alone in an exam of the veins."""
        stems, first = sentence.stems, self._head_comes_first
        default = [[head] for name, head in self._vessel_heads.items() if name in regions][:1]
        head, is_listed = list[str](), False
        for number in range(len(tags)) if first else range(len(tags) - 1, -1, -1):
            start, end, meaning = tags[number]
            if sentence.words[start] in self._joiners:
                is_listed = True
            elif isinstance(meaning, Measure) or stems[start] in self._vocabulary.skipped:
                continue
            elif end - start > 1 and meaning and meaning.sites and stems[start if first else end - 1] in self._heads:
                head, is_listed = stems[start : end - 1] if first else stems[start + 1 : end], False
            else:
                is_vessel = default and _may_name_a_vessel(meaning) and stems[end - 1].endswith(self._adjectival)
                is_vessel = is_vessel and not _is_of_an_organ(tags, number - 1 if first else number + 1)
                nouns = [head[:1] if first else head[-1:], head] if head and is_listed else default if is_vessel else []
                for noun in nouns:
                    term = [*noun, *stems[start:end]] if first else [*stems[start:end], *noun]
                    if (whole := self._vocabulary.look_up(term)) is not None and whole.sites:
                        sites = self._sense(whole, regions).sites
                        tags[number] = (
                            start,
                            end,
                            Meaning(sites=sites, attributes=meaning.attributes if meaning else {}),
                        )
                        break
                else:
                    head = head if meaning and meaning.attributes else []

    def _is_followed_by_a_leak(self, stems: list[str], end: int) -> bool:
        following = self._vocabulary.look_up(stems[end : end + 1])
        return following is not None and any("extravasation" in finding.kinds for finding in following.findings)

    def _is_inset(self, stems: list[str], start: int, index: int, node: dict[str, Any]) -> bool:
        """An organ's adjective may stand within a finding's name: "implantes ósseos secundários"."""
        if not self._head_comes_first or index != start + 1 or index + 1 == len(stems) or stems[index + 1] not in node:
            return False
        whole, inset = node[stems[index + 1]].get(MEANING), self._vocabulary.look_up([stems[index]])
        return bool(whole and whole.findings and inset and inset.sites and not inset.findings)

    def _inner(self, stems: list[str], start: int, end: int) -> list[Tag]:
        """What words still mean within a longer term: "right" and "upper" in "upper lobe of the right lung"."""
        tags: list[Tag] = []
        for index in range(start, end):
            node = self._vocabulary.trie.get(stems[index], {})
            longer = node.get(stems[index + 1], {}) if index + 1 < end and end > start + 2 else {}
            meaning = longer[MEANING] if MEANING in longer and longer[MEANING].inner else node.get(MEANING)
            if meaning is not None and meaning.inner is not None:
                tags.append((start, end, meaning.inner))
        return tags

    def _unless_foreign(self, meaning: Meaning, stems: list[str], regions: frozenset[str]) -> Meaning:
        """In a thyroid, "lower lobe" is two ordinary words and no part of a lung."""
        if meaning.findings or not regions or any(site.tissue or site.within & regions for site in meaning.sites):
            return meaning
        words = [self._vocabulary.look_up([stem]) for stem in stems]
        if all(word is not None and (word.attributes or "aspect" in word.roles) for word in words):
            return Meaning() if "abdomen" not in regions and "spine" not in regions else meaning
        return meaning

    def _unless_far(self, meaning: Meaning, regions: frozenset[str]) -> Meaning:
        """One word is too little to name a site in another part of the body: a "tuft" in the bowel is no fingertip."""
        if regions not in self._in_sight:
            entries = self._vocabulary.lexicon.site_entries
            parts = {name for name in regions if name in entries and "beside" in entries[name].links}
            self._in_sight[regions] = frozenset(parts).union(*(entries[name].links["beside"] for name in parts))
        near = self._in_sight[regions]
        if not near or not meaning.sites or any(s.within & near or not s.within & _PARTS for s in meaning.sites):
            return meaning
        return replace(meaning, sites=(), attributes={a: v for a, v in meaning.attributes.items() if a != "side"})

    def _sense(self, meaning: Meaning, regions: frozenset[str], *, is_one_word: bool = False) -> Meaning:
        if (meaning, regions, is_one_word) not in self._senses:
            self._senses[meaning, regions, is_one_word] = narrowed(meaning, regions, is_one_word)
        return self._senses[meaning, regions, is_one_word]


def _drop_necks(tags: list[Tag]) -> None:
    """A hernia's neck, or an aneurysm's, is not the womb's nor the patient's."""
    meanings = [(number, tag[2]) for number, tag in enumerate(tags) if isinstance(tag[2], Meaning)]
    for number, meaning in meanings:
        if meaning.sites and "neck" in meaning.attributes.get("part", ()) and tags[number][1] == tags[number][0] + 1:
            is_sized = any(isinstance(tag[2], Measure) for tag in tags[number + 1 : number + 3])
            if is_sized and any(f.kinds & _POUCHES for _, other in meanings for f in other.findings):
                tags[number] = (*tags[number][:2], replace(meaning, sites=()))


def _meaning_of(quantity: Quantity) -> Meaning | Measure:
    if quantity.axis == ELAPSED:
        return Meaning(roles=frozenset(("symptom",)))
    return quantity.measure or Meaning(attributes={quantity.axis: quantity.values})


def _is_a_class(sentence: Sentence, index: int, tags: list[Tag]) -> bool:
    """A Roman numeral straight after a disease: "SLAC II"."""
    words = sentence.words
    if words[index] not in ("i", "ii", "iii", "iv") or words[index + 1 : index + 2] not in ([], [","]):
        return False
    return bool(tags) and isinstance(before := tags[-1][2], Meaning) and bool(before.findings)


def _is_no_level(word: str, regions: frozenset[str]) -> bool:
    """Away from the spine, T1 is a pulse sequence and D7 a day; in a limb, C1 is a cuneiform."""
    return word in ("t1", "t2") or word[0] == "d" or regions.isdisjoint(("abdomen", "pelvis", "head"))


def _is_of_an_organ(tags: list[Tag], number: int) -> bool:
    """A renal infarct is the kidney's, even in an exam of the arteries."""
    meaning = tags[number][2] if 0 <= number < len(tags) else None
    return isinstance(meaning, Meaning) and any(
        not finding.kinds.isdisjoint(_OF_ORGANS) for finding in meaning.findings
    )


def _may_name_a_vessel(meaning: Meaning | None) -> bool:
    return meaning is not None and any("soft_tissue" not in site.within for site in meaning.sites)
