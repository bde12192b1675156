"""Which words of a sentence are denied or doubted, after ConText: each cue has a direction, and terminators end it."""

from collections.abc import Sequence
from functools import cache

from overread.text.dates import dates
from overread.text.phrases import Match, Phrases
from overread.text.tokens import Sentence, tokenizer
from overread.text.wordlists import word_lists
from overread.text.words import fold

AFFIRMED, NEGATED, UNCERTAIN = "affirmed", "negated", "uncertain"

_TERMINATORS = frozenset(("terminator", "landmark"))
_SUFFIX = "denying suffix"
_STOPS = _TERMINATORS | {"false cue", "likewise", _SUFFIX}
_DENIALS = frozenset(("denies next", "lacks next", "denies either", "denies previous", "denies one word"))
_ADVERBS = ("ly", "mente")
_BREAKS = frozenset((";", "-", "(", ")", ":"))


class Negation:
    def __init__(self, locale: str) -> None:
        self._cues: Phrases[str] = Phrases(locale, exact=True)
        for kind, terms in word_lists(locale, "negation").items():
            for term in terms:
                self._cues.add(term, kind)
        grammar = {kind: frozenset(map(fold, terms)) for kind, terms in word_lists(locale, "grammar").items()}
        self._or, self._and, self._prepositions = grammar["or"], grammar["and"], grammar["preposition"]
        self._adverbs = grammar["adverb"]
        self._fillers, self._dates = tokenizer(locale).fillers, dates(locale)
        self._copulas = grammar["copula"]
        self._verbs = grammar["verb"] - self._and | frozenset(word_lists(locale, "grammar")["distinct accents"])
        self._subject_denials = grammar["denied subject"]
        self._partitives = grammar["of several"]
        self._of = grammar["continues a list"]
        self._plural, self._concluding = grammar["plural verb"], grammar["concludes"]
        self._despite = grammar["despite"]
        self._determiners = grammar["determiner"]
        self._articles, self._singular = self._determiners & self._fillers, grammar["singular verb"]
        self._clitics = grammar.get("clitic", ())
        self._affirming = grammar["affirming"]
        self._auxiliaries, self._definite = grammar.get("auxiliary", ()), grammar["definite"]
        self._finite, self._adjectives = (tuple(grammar.get(f"{kind} ending", ())) for kind in ("finite", "adjective"))

    def cues(self, sentence: Sentence) -> list[Match[str]]:
        found = (cue for cue in self._cues.find(sentence) if cue.values[0] != _SUFFIX or _is_joined(sentence, cue))
        return [self._unless_dated(cue, sentence.words) for cue in found]

    def _unless_dated(self, cue: Match[str], words: list[str]) -> Match[str]:
        """What was "not seen in 2022" is there now."""
        looks_back = cue.values[0] in ("denies either", "denies previous", "denies one word")
        looks_back |= cue.values[0] == "denies next" and words[cue.start - 1] == "," and cue.end > cue.start + 1
        ends = (cue.end, cue.end + 1) if cue.values[0] == "denies one word" else (cue.end,)
        is_aside = cue.start > 0 and words[cue.start - 1] == "," and self._dates.is_another_exam(words, cue.end)
        if looks_back and (is_aside or any(self._dates.is_earlier(words, end) for end in ends)):
            return cue._replace(values=["false cue"])
        return cue

    def polarities(self, sentence: Sentence, cues: Sequence[Match[str]] | None = None) -> list[str]:
        """AFFIRMED, NEGATED or UNCERTAIN for each token."""
        words = sentence.words
        cues = self.cues(sentence) if cues is None else cues
        marks = [AFFIRMED] * len(words)
        for number, (start, end, kinds) in enumerate(cues):
            kind = kinds[0]
            if kind == _SUFFIX:
                marks[start - 1] = NEGATED
            if kind in _STOPS:
                continue
            is_denied = kind in _DENIALS or (
                kind == "would show" and NEGATED in marks[_clause_start(words, start) : start]
            )
            mark = NEGATED if is_denied else UNCERTAIN
            closing = self._ends_phrase(words, end)
            if kind == "denies one word" and not closing:
                end += (words[end] in self._clitics or words[end].endswith(_ADVERBS)) and end + 1 < len(
                    words
                )  # "não se impregna"
                marks[cues[number].end : end + 1] = [mark] * (end + 1 - cues[number].end)
                while end + 2 < len(words) and words[end + 1] in self._or:  # "not dilated or thickened"
                    end += 2
                    marks[end] = mark
                if self.denies_a_verb(words, cues[number]) and self._is_indefinite(words[end + 1 : end + 2]):
                    last = self._reach(words, end + 1, cues[number + 1 :], opens=False)  # "does not form an abscess"
                    marks[end:last] = [mark] * (last - end)
            elif kind.endswith("previous") or (closing and self._looks_back(kind, words, start, end)):
                if mark == NEGATED or marks[start] != NEGATED:
                    first, last = self._subject(words, cues[number], cues[:number])
                    marks[first:last] = [mark] * (last - first)
                    for echo in (cue for cue in cues[number + 1 : number + 2] if cue.values[0] == "likewise"):
                        if echo.start <= end + 1:  # "... is absent, as is edema"
                            last = self._reach(words, echo.end, cues[number + 2 :], opens=True)
                            marks[echo.end : last] = [mark] * (last - echo.end)
            elif mark == NEGATED or marks[start] != NEGATED:  # "No mass suggestive of cancer" denies the cancer too.
                is_repeated = marks[start - 1] == NEGATED  # "No nodules no consolidation, coronary calcium"
                is_apart = kind != "lacks next" and words[start - 1] != "," and not is_repeated
                opens = start == 0 or (is_apart and not self._is_in_an_aside(words, start))
                last = self._reach(words, end, cues[number + 1 :], opens and mark == NEGATED)
                marks[end:last] = [mark] * (last - end)
                subject = self._known_subject(words, start, end, last)
                marks[end:subject] = [AFFIRMED] * (subject - end)
                if (
                    start
                    and words[start] in self._subject_denials
                    and not self._definite.isdisjoint(words[end : end + 1])
                ):
                    marks[start - 1] = mark  # "It invades neither the bladder nor the rectum"
        return marks

    def _is_in_an_aside(self, words: list[str], start: int) -> bool:
        """“Despite the lack of a line, it is a fracture”; “que, na falta de resposta, aponta para”."""
        is_set_off = words[start - 2] == "," and words[start - 1] in self._prepositions
        return start > 1 and (is_set_off or words[start - 2] in self._despite)

    def _known_subject(self, words: list[str], start: int, end: int, last: int) -> int:
        """Where the subject of "neither mass shows cavitation" ends. The masses are there."""
        is_partitive = words[start] in self._subject_denials and not self._partitives.isdisjoint(words[start : end + 1])
        verbs = (at for at in range(end + 1, last - 1) if words[at] in self._verbs and words[at] not in self._copulas)
        verb = next(verbs, end) if is_partitive else end
        return verb if self._or.isdisjoint(words[end:verb]) else end

    def denies_a_verb(self, words: list[str], cue: Match[str]) -> bool:
        if cue.values[0] != "denies one word" or cue.end == len(words):
            return False
        if words[cue.end] in self._clitics or not {*words[max(cue.start - 1, 0) : cue.end]}.isdisjoint(
            self._auxiliaries
        ):
            return True
        word = words[cue.end]
        return cue.end == cue.start + 1 and word.endswith(self._finite) and not word.endswith(self._adjectives)

    def _is_indefinite(self, following: list[str]) -> bool:
        """An object that the sentence does not take for granted."""
        return any(w.isalpha() and w not in self._definite | self._prepositions | self._and for w in following)

    def _ends_phrase(self, words: list[str], end: int) -> bool:
        while end < len(words) and (words[end] in self._adverbs or words[end].endswith(_ADVERBS)):
            end += 1
        return end == len(words) or words[end] in _BREAKS or words[end] == "," or words[end] in self._prepositions

    def _looks_back(self, kind: str, words: list[str], start: int, end: int) -> bool:
        is_last = end == len(words) or (words[end] == ";" and words[start - 1] != ",")
        if kind.endswith("either") or (is_last and end - start > 1 and kind == "denies next"):
            is_new = words[start - 1] == ";" or (words[start - 1] == "," and words[start] in self._subject_denials)
            return start > 0 and (is_last or not is_new)  # "Left effusion, none on the right"
        # "Pneumothorax: no", but not "sem, no entanto, ..."
        if kind == "denies one word" and end == len(words) and 0 < start < 3:
            return self._verbs.isdisjoint(words)  # "Varizes não"
        return start > 0 and words[start - 1] in (":", "-", "?", "=") and words[end : end + 1] != [":"]

    def _reach(self, words: list[str], start: int, later: Sequence[Match[str]], opens: bool) -> int:
        """Where a cue's scope ends. `opens` is false for "without", which qualifies something else."""
        stops = (cue for cue in later if cue.values[0] in _TERMINATORS and cue.start > start)
        ends = [cue.start for cue in stops if self._or.isdisjoint(words[cue.end : cue.end + 1])]  # "Ao redor ou ..."
        if ends and words[start - 1] in self._subject_denials and words[ends[0]] in self._verbs:
            del ends[0]  # "Neither breast shows a mass"
        limit = ends[0] if ends else len(words)
        depth = 0
        for index in range(start, limit):
            word = words[index]
            depth += (word == "(") - (word == ")")
            if word == ";" or depth < 0 or (word in ("-", ":") and index > start + (word == "-")):
                return index
            if word == "," and index > start and not depth:
                is_placed = words[index - 1][-1].isdigit() and self._or.isdisjoint(words[index:limit])
                is_aside = not opens and not self._and.isdisjoint(words[index + 1 : index + 2])
                is_aside = (
                    is_aside and "," not in words[start:index]
                )  # "Osteonecrosis, without collapse, and an infarct"
                if (
                    is_placed or is_aside or not self._list_goes_on(words, index, limit, opens)
                ):  # "No fusion at C6-7, nonunion"
                    return index
            is_another = word in self._and and index > start and self._of.isdisjoint(words[index + 1 : index + 2])
            if is_another and self._starts_clause(words[index + 1 : limit], words[:index]):
                return index
            if not opens and word in self._verbs and index > start:
                return index
        return limit

    def _list_goes_on(self, words: list[str], comma: int, limit: int, opens: bool) -> bool:
        """Tell "no mass, cyst or stone" from "no ascites, new splenic infarct"."""
        rest = words[comma + 1 : limit]
        rest = rest[: rest.index(";")] if ";" in rest else rest
        item = rest[: rest.index(",")] if "," in rest else rest
        if not item or item[0] in self._prepositions or item[0] in self._concluding:
            return False
        if item[0] in self._and and item[1:2] and item[1] in self._determiners:
            return False
        if not opens and item[0] not in self._or and ((item[1:2] and item[1] in self._articles) or "/" in item[2:]):
            return False  # A verb and its object: "the mass, without calcium, fills the lumen and ..."
        if not self._or.isdisjoint(rest):
            return item[0] in self._or or not any(word[0].isdigit() for word in item)
        if self._starts_clause(item[1:] if item[0] in self._and else item, words[:comma]):
            return False
        return opens or (not self._and.isdisjoint(rest) and (len(item) < 4 or not self._and.isdisjoint(item)))

    def _starts_clause(self, item: list[str], before: list[str]) -> bool:
        item = item[: item.index(",")] if "," in item else item
        if any(word in self._affirming or word[0].isdigit() for word in item):
            return True
        # In "no mass and cyst is seen" the verb belongs to the denial, unless that has had its own.
        has_verb = not self._verbs.isdisjoint(item)
        return has_verb and (item[0] in self._fillers | self._verbs or not self._verbs.isdisjoint(before))

    def _subject(self, words: list[str], cue: Match[str], earlier: Sequence[Match[str]]) -> tuple[int, int]:
        """What a cue that looks back is said of: not a landmark, and no matter what stands between two commas."""
        end = cue.start
        verb = end - (end > 0 and words[end - 1] in self._copulas)
        is_finite = (
            verb < end
            or not self._verbs.isdisjoint(words[cue.start : cue.end])
            or any(w in self._clitics for w in words[cue.start : cue.end])
        )
        if is_finite and verb > 2 and words[verb - 1] == "," and "," in words[: verb - 1]:
            opening = max(at for at in range(verb - 1) if words[at] == ",")
            return self._reach_back(words, opening, [one for one in earlier if one.end <= opening]), end
        first = self._reach_back(words, end, earlier)
        if earlier and earlier[-1].values[0] == "landmark" and earlier[-1].end == first and earlier[-1].start:
            end = earlier[-1].start  # "Edema around the cyst is not seen"
            return self._reach_back(words, end, earlier[:-1]), end
        return first, end

    def _reach_back(self, words: list[str], end: int, earlier: Sequence[Match[str]]) -> int:
        """Where the subject of "... is not seen" starts."""
        limit = next((cue.end for cue in reversed(earlier) if cue.values[0] != "false cue" and cue.end < end), 0)
        in_list = False
        if words[end - 1] == ")" and "(" in words[limit + 1 : end]:  # "Atelectasis (June) resolved"
            end = max(at for at in range(limit, end) if words[at] == "(")
        for index in range(end - 2, limit - 1, -1):
            word = words[index]
            if word in _BREAKS or (word == "," and not in_list):
                return index + 1
            if word in self._or or word in self._and:
                is_one = not self._singular.isdisjoint(words[index : end + 1])
                if word in self._and and (is_one or (words[index - 1] == "," and words[index + 1] in self._articles)):
                    return index + 1  # "The mass has shrunk, and the ascites has gone"
                before = words[limit:index][::-1]
                before = before[: before.index(";")] if ";" in before else before
                is_many = not self._plural.isdisjoint(words[end - 1 : end + 1]) and self._verbs.isdisjoint(before)
                if not (is_many and "," not in before) and self._starts_clause(before, words):
                    return index + 1
                in_list = words[index - 1] != "," or "," in words[limit : index - 1]
                if not in_list:
                    return index + 1
        return limit


def _is_joined(sentence: Sentence, cue: Match[str]) -> bool:
    """By a hyphen to the word before it: "stone-free"."""
    return cue.start > 0 and sentence.source[sentence.ends[cue.start - 1] : sentence.starts[cue.start]] == "-"


def _clause_start(words: list[str], end: int) -> int:
    return next((at for at in range(end - 1, -1, -1) if words[at] in (",", ";")), 0)


@cache
def negation(locale: str) -> Negation:
    return Negation(locale)
