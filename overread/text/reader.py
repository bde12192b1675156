"""Read radiological text into statements. Dictations and reports go through the same reader."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from overread.text.composing import Composer
from overread.text.context import Context
from overread.text.contrast import is_proposed, speaks_of_contrast
from overread.text.ellipsis import Phrase, phrases
from overread.text.itemising import complete_items, drop_headings, name_items
from overread.text.labels import label
from overread.text.landmarks import set_landmarks_aside
from overread.text.lexicon import SIGN, Finding, Lexicon, bundled_lexicon
from overread.text.naming import Namer
from overread.text.negation import AFFIRMED, NEGATED, negation
from overread.text.phrases import Match
from overread.text.segments import Place, Segment, Segmenter
from overread.text.shorthand import Shorthand
from overread.text.statements import NORMAL, Passage, Statement
from overread.text.tagging import Tag, Tagger
from overread.text.tokens import Sentence, tokenizer
from overread.text.vocabulary import Meaning, Vocabulary
from overread.text.wordlists import shared_words, word_lists
from overread.text.words import fold

DICTATION = "dictation"
_LINK_ROLES = {"infers": "inferred", "verb": "verb"}
# What healthy organs do: "the kidneys enhance symmetrically".
_FUNCTIONS = frozenset(("enhancement", "dilatation", "opacity", "compression", "collapse", "hypervascularity"))
_LONGEST_REMEMBERED = 1_000


class Reader:
    def __init__(self, locale: str, lexicon: Lexicon, abbreviations: Mapping[str, str] | None = None) -> None:
        self.memory = 1_000
        """How many lines without a finding to remember, since most of a report is the same in the next one."""
        self._remembered: dict[tuple[str, str, frozenset[str]], list[Passage]] = {}
        self._vocabulary = vocabulary = Vocabulary(locale, lexicon, abbreviations)
        self._tokenizer, self._negation = tokenizer(locale), negation(locale)
        self._tagger, self._segmenter = Tagger(vocabulary), Segmenter(vocabulary)
        self._shorthand, self._composer, self._namer = (
            Shorthand(vocabulary),
            Composer(locale, lexicon),
            Namer(vocabulary),
        )
        grammar = word_lists(locale, "grammar")
        self._prepositions = frozenset(map(fold, grammar["opens a place"]))
        self._of, self._and = frozenset(grammar["of"]), frozenset(grammar["and"])
        self._after_noun = None if "noun first" in grammar else self._prepositions | frozenset(grammar["verb"])

    def read(self, lines: Iterable[str], section: str, regions: frozenset[str] = frozenset()) -> list[Passage]:
        """`regions` are the sites that the exam covers, which decide what an ambiguous term means."""
        passages: list[Passage] = []
        context = Context()
        for line in lines:
            context.start_line(line)
            key = (line, section, regions) if context.is_clear and len(line) < _LONGEST_REMEMBERED else None
            if key is None or not self.memory or (found := self._remembered.get(key)) is None:
                sentences = (self._vocabulary.abbreviations.expand(s, regions) for s in self._tokenizer.sentences(line))
                found = [self._read(s, self._tagger.tags(s, regions), section, context) for s in sentences]
                if key is not None and self.memory and found and all(map(_finds_nothing, found)):
                    if len(self._remembered) >= self.memory:
                        self._remembered.clear()
                    self._remembered[key] = found
            passages += found
        return passages

    def read_dictation(
        self, lines: Iterable[str], regions: frozenset[str], report: Sequence[Sentence]
    ) -> list[Passage]:
        """The report may show what the dictation's shorthand stands for."""
        passages: list[Passage] = []
        context = Context()
        for line in lines:
            context.start_line(line)
            for written in self._tokenizer.sentences(line, terse=True):
                sentence = self._vocabulary.abbreviations.expand(written, regions)
                tags = self._tagger.tags(sentence, regions)
                if unknown := [at for at, _, meaning in tags if meaning is None and sentence.words[at].isalpha()]:
                    cued = self._polarities(sentence, tags)[1]
                    whole = self._shorthand.complete(sentence, [at for at in unknown if at not in cued], report)
                    sentence, tags = whole, tags if whole is sentence else self._tagger.tags(whole, regions)
                passages.append(self._read(sentence, tags, DICTATION, context, passages))
        drop_headings(passages)
        return passages

    def _read(
        self, sentence: Sentence, tags: list[Tag], section: str, context: Context, earlier: list[Passage] | None = None
    ) -> Passage:
        """`earlier` holds a dictation's sentences so far."""
        marks, cued, verbal = self._polarities(sentence, tags)
        segments = self._segmenter.segments(sentence, tags, verbal)
        self._composer.compose(segments, sentence.words, marks, cued)
        passage = _passage(sentence, section, segments, marks)
        passage.valued = [(at, m.attributes) for at, _, m in tags if isinstance(m, Meaning) and m.attributes]
        set_landmarks_aside(segments)
        model = None if earlier is None else name_items(segments, marks, earlier)
        if passage.measures:
            label(tags, sentence)
        found = phrases(segments, sentence.words, [_denies(one, marks) for one in segments], self._prepositions)
        groups = [[self._statements(passage, phrase, place, marks) for place in phrase.places] for phrase in found]
        context.apply(passage, found, groups)
        if model is not None:
            complete_items(passage, model)
        for statement in passage.statements:
            if statement.polarity != NORMAL:
                self._namer.name(statement, terse=section == DICTATION)
        return passage

    def _polarities(self, sentence: Sentence, tags: list[Tag]) -> tuple[list[str], set[int], set[int]]:
        """Each token's polarity, the tokens of the cues, and where a verb is denied.

        "Non" in "non-ossifying fibroma" is no cue.
        """
        cues = self._negation.cues(sentence)
        if not cues:
            return [AFFIRMED] * len(sentence.words), set(), set()
        cues = [cue._replace(values=["denies next"]) if cue.values[0] == "foresees next" else cue for cue in cues]
        cues = [self._unless_of_a_finding(cue, sentence, tags) for cue in cues]
        terms = [
            (start, end)
            for start, end, meaning in tags
            if end > start + 1 and isinstance(meaning, Meaning) and (meaning.findings or meaning.attributes)
        ]
        cued = {index for cue in cues for index in range(cue.start, cue.end)}
        if terms:
            cues = [_before_a_term(cue, terms, sentence.words) for cue in cues]
            kept = [cue for cue in cues if not any(start < cue.end <= end for start, end in terms)]
            starts = {start for start, _ in terms if start and sentence.words[start - 1] in self._and}
            stops = [cue._replace(values=["terminator"]) for cue in cues if cue.start in starts and cue not in kept]
            cues = sorted(kept + stops)  # "Without debris and without flow" does not deny the lack of flow.
        verbal = {cue.start for cue in cues if self._negation.denies_a_verb(sentence.words, cue)}
        return self._negation.polarities(sentence, cues), cued, verbal

    def _unless_of_a_finding(self, cue: Match[str], sentence: Sentence, tags: list[Tag]) -> Match[str]:
        """To say "no increase in the effusion" affirms an effusion, but "no increase in flow" is a plain denial."""
        if cue.values[0] != "false cue":
            return cue
        if any(start == cue.start + 1 and isinstance(m, Meaning) and "contrast" in m.roles for start, _, m in tags):
            return cue._replace(end=cue.start + 1, values=["lacks next"])  # "Without contrast extravasation"
        if sentence.words[cue.end - 1] not in self._of:
            return cue
        following = [m for start, _, m in tags if cue.end <= start < cue.end + 5 and isinstance(m, Meaning)]
        if any(meaning.findings or "past" in meaning.roles for meaning in following):
            return cue
        return cue._replace(end=cue.start + 1, values=["denies next"])

    def _statements(self, passage: Passage, phrase: Phrase, place: Place, marks: list[str]) -> list[Statement]:
        """One for each finding of the phrase at that place, the main one first; then one for what it calls normal."""
        segment, stems = phrase.segment, passage.sentence.stems
        head = segment.start if self._after_noun is None else segment.end - 1
        if head in segment.unknown and "has verb" not in segment.roles:
            segment.roles.add("unlisted noun")
        made = [
            _statement(passage, segment, place, marks[at], senses, stems[at : segment.term_ends.get(at, at + 1)])
            for at, senses in segment.findings
        ]
        if len(made) > 1:
            made.insert(0, made.pop(self._main(segment, passage.sentence.words)))
            for other in made[1:]:
                other.roles.add("modifier")
        if len(made) > 1 and made[0].polarity == NEGATED:  # "No stent fracture" denies no stent.
            made[1:] = [other for other in made[1:] if "device" not in other.findings[0].kinds]
        if place.measures and segment.lacking and len(segment.lacking) == len(made) and passage.section == DICTATION:
            made.insert(0, _statement(passage, segment, place, AFFIRMED, (), []))  # "Nonenhancing at C6, 5 mm"
            made[0].roles.add("rest")
        if segment.normals:
            normal = _statement(passage, segment, place, NORMAL, (), [])
            opposites = (finding.name for both in segment.properties for finding in both)
            normal.kinds = frozenset(opposites).union(*(denies for _, denies in segment.normals))
            for other in made:
                normal.roles.add("aspect")
                is_sound = len(made) == 1 and "device" in other.kinds and "irregularity" in normal.kinds
                if not normal.kinds or is_sound or other.findings[0].name in _FUNCTIONS:
                    other.roles.add("called normal")
            made.append(normal)
        return made or [
            _statement(passage, segment, place, NEGATED if phrase.denies else marks[segment.end - 1], (), [])
        ]

    def _main(self, segment: Segment, words: list[str]) -> int:
        """In "obstructing stone" and "cálculo obstrutivo", the noun is the finding and the rest describes it."""
        findings = segment.findings
        order = list(range(len(findings)))
        if self._after_noun is not None:
            end = next((at for at in range(findings[0][0], segment.end) if words[at] in self._after_noun), segment.end)
            order.sort(key=lambda number: -at if (at := findings[number][0]) < end else at)
        order = [number for number in order if not findings[0][0] < segment.landmark < findings[number][0]]
        return max(order, key=lambda number: _weight(findings[number][1][0]))


def _before_a_term(cue: Match[str], terms: list[tuple[int, int]], words: list[str]) -> Match[str]:
    """“Does not cast a shadow” denies a term that starts with the cue's own verb."""
    starts = (start for start, end in terms if cue.start < start < cue.end < end)
    start = next((start for start in starts if words[start] not in shared_words("not")), None)
    return cue._replace(end=start) if start is not None and cue.values[0] == "denies next" else cue


def _weight(finding: Finding) -> int:
    return 2 if finding.rank > SIGN else "lesion" in finding.kinds


def _passage(sentence: Sentence, section: str, segments: list[Segment], marks: list[str]) -> Passage:
    whole, spans, contrast, dominant = Place(), [], [], frozenset[str]()
    for segment in segments:
        sides = segment.place.attributes.get("side", frozenset())
        is_compared = "dominant" in segment.roles and len(sides) == 1 and not segment.place.measures
        dominant |= segment.place.attributes.get("dominant", sides if is_compared else frozenset())
        spans += segment.site_spans
        whole.sites += segment.place.sites
        whole.measures += segment.place.measures
        whole.add(segment.place.attributes)
        if speaks_of_contrast(segment, marks, section) and not is_proposed(segment, segments):
            contrast.append(sentence.quote(segment.start, segment.end))
    denied = frozenset(at for at, mark in enumerate(marks) if mark == NEGATED)
    return Passage(
        sentence, section, [], whole.sites, whole.attributes, whole.measures, spans, contrast, dominant, denied
    )


def _statement(
    passage: Passage, segment: Segment, place: Place, polarity: str, findings: tuple[Finding, ...], term: list[str]
) -> Statement:
    return Statement(
        passage,
        segment.start,
        segment.end,
        polarity,
        findings,
        term,
        sites=place.sites[:],
        attributes=dict(place.attributes),
        measures=place.measures[:],
        unknown=[passage.sentence.stems[index] for index in segment.unknown],
        roles=segment.roles | {_LINK_ROLES[link] for link in segment.links if link in _LINK_ROLES},
    )


def _finds_nothing(passage: Passage) -> bool:
    """So nothing will change it, and it heads no later line."""
    return bool(passage.statements) and not any(s.positive and (s.findings or s.measures) for s in passage.statements)


def _denies(segment: Segment, marks: list[str]) -> bool:
    if segment.findings:
        return all(marks[at] == NEGATED for at, _ in segment.findings)
    return bool(segment.normals) or NEGATED in marks[segment.start : segment.end]


@cache
def bundled_reader(locale: str) -> Reader:
    return Reader(locale, bundled_lexicon())
