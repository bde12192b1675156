"""Measurements, with their units, and whether they are from an earlier exam."""

from itertools import pairwise

from overread.text.numerals import Measure, Numerals, Quantity, is_joined, to_number
from overread.text.tokens import Sentence


class Sizes(Numerals):
    def _earlier_size(self, sentence: Sentence, index: int, found: list[Quantity]) -> Quantity | None:
        """“21 mm (was 12)”: a bare number after a size is an earlier one, in the same unit."""
        last = found[-1] if found else None
        words, number = sentence.words, to_number(sentence.words[index])
        if last is None or last.measure is None or number is None or index - last.end > 3 or index == last.end:
            return None
        following = words[index + 1] if index + 1 < len(words) else ""
        is_led = words[index - 1] == "(" or words[index - 1] in self._is["before a past size"]
        if (
            not (is_led or self._dates.is_earlier(words, index + 1))
            or following in self._units
            or following in self._is["by"] | self._is["ordinal suffix"]
            or following in self._is["elapsed"] | self._is["span"]
            or number > 1900
        ):
            return None
        factor = self._units.get(words[last.end - 1], ("", 1.0))[1]
        measure = Measure(last.measure.kind, (round(number * factor, 4),), sentence.quote(index, index + 1), prior=True)
        return Quantity(index, index + 1, "", frozenset(), measure)

    def _measure(self, sentence: Sentence, start: int) -> Quantity | None:
        """“12 mm”, “3 x 2 cm”, “50-69%”, and the first of “4 and 6 mm”."""
        words = [*sentence.words[start : start + 16], "", "", ""]
        numbers: list[float] = []
        values: list[float] = []
        index, kind = 0, ""
        while (number := to_number(words[index])) is not None:
            numbers.append(number)
            index += 1
            unit = self._units.get(words[index])
            if words[index] == "m/s":
                unit = ("speed", 100.0)
            if sentence.source.startswith(("°", "º"), sentence.ends[start + index - 1]) and not unit:
                is_ordinal = sentence.source[sentence.ends[start + index - 1]] == "º" and number < 13
                unit = None if is_ordinal or self._nth(sentence, start) else ("angle", 1.0)
            elif unit:
                index += 1
                unit = ("volume", 1.0) if sentence.source.startswith("³", sentence.ends[start + index - 1]) else unit
                if sentence.source.startswith("²", sentence.ends[start + index - 1]):
                    unit = ("area", unit[1] ** 2)
            if unit:
                if kind not in ("", unit[0]):
                    index -= 2
                    break
                kind, numbers, values = unit[0], [], values + [round(n * unit[1], 4) for n in numbers]
            linked = words[index] in self._is["by"] or (not unit and words[index] in self._is["range"] | {"-", "/"})
            if linked and to_number(words[index + 1]) is not None:
                index += 1
            elif unit or not (words[index][:1].isdigit() and is_joined(sentence, start + index)):
                break
        if not kind and len(numbers) == 1 and words[1] in self._lists and to_number(words[2]) is not None:
            unit = self._units.get(words[3])
            if unit and words[1] != "," and not (start and sentence.words[start - 1] in self._leads):
                kind, values = unit[0], [round(numbers[0] * unit[1], 4)]
        elif not kind and (len(numbers) > 1 and words[1] in self._is["by"]):
            kind, values = "number", numbers
        if not kind and len(numbers) == 1 and (not words[0].isdigit() or self._is_a_reading(sentence, start)):
            kind, values = "number", numbers
        if not kind:
            return None
        if kind == "length" and words[index : index + 2] == ["/", "s"]:
            kind, values, index = "speed", [value / 10 for value in values], index + 2
        if kind == "density" and sentence.source[max(sentence.starts[start] - 1, 0)] in "-−":
            values[0] = -values[0]
        prior = not self._is["before a past size"].isdisjoint(sentence.words[max(start - 2, 0) : start])
        if prior and sentence.words[start - 1] in self._is["also a position"]:  # "Comunicante anterior 7 mm"
            before = sentence.words[max(start - 2, 0)]
            prior = start < 2 or not before.isalpha() or before in self._is["exam"]
        elif prior and sentence.words[max(start - 2, 0)] in self._is["also a position"]:
            prior = not self._is["exam"].isdisjoint(sentence.words[max(start - 4, 0) : start])
        following = pairwise(words[index : index + 8])
        is_led = start > 0 and sentence.words[start - 1] in self._is["before an old size"]
        prior = prior or (
            is_led and any(w in self._is["before a new size"] and to_number(n) is not None for w, n in following)
        )
        is_grown = start > 0 and sentence.words[start - 1] in self._is["before a first size"]
        prior = prior or (is_grown and words[index] in self._is["before a new size"])
        prior = prior or self._dates.is_earlier(sentence.words, start + index)
        prior = prior or self._dates.leads_up(sentence.words, start)
        is_aside = start > 0 and sentence.words[start - 1] == "("  # "3 cm (2 cm on CT)"
        prior = prior or (is_aside and self._dates.is_another_exam(sentence.words, start + index))
        measure = Measure(kind, tuple(values), sentence.quote(start, start + index), prior)
        return Quantity(start, start + index, "", frozenset(), measure)

    def _is_a_reading(self, sentence: Sentence, index: int) -> bool:
        """A whole number without a unit, such as a velocity or a score, and no count, date or age."""
        around = {*sentence.words[max(index - 1, 0) : index + 2]}
        return 12 < int(sentence.words[index]) < 1900 and around.isdisjoint(self._is["time"])
