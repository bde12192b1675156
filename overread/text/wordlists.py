"""The word lists under `data/<locale>/`: `[a heading]`, then terms separated by semicolons or lines."""

import re
from functools import cache
from pathlib import Path

from overread.text.words import fold

DATA = Path(__file__).parent / "data"

_CHOICE = re.compile(r"\(([^()]*)\)")


def expand(terms: str) -> list[str]:
    """Spell out `renal (stone|calculus); (gall|)stone`."""
    done, todo = [], terms.split(";")[::-1]
    while todo:
        term = todo.pop()
        if choice := _CHOICE.search(term):
            todo += [term[: choice.start()] + word + term[choice.end() :] for word in choice[1].split("|")[::-1]]
        elif term.strip():
            done.append(" ".join(term.split()))
    return done


def read_lists(path: Path) -> dict[str, list[str]]:
    """Each heading's terms. Terms may follow their heading on its line."""
    lists: dict[str, list[str]] = {}
    terms: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading, _, line = line[1:].partition("]")
            terms = lists.setdefault(heading, [])
        if not line.startswith("#"):
            terms += expand(line)
    return lists


@cache
def word_lists(locale: str, name: str) -> dict[str, list[str]]:
    return read_lists(DATA / locale / f"{name}.txt")


@cache
def shared_words(heading: str) -> frozenset[str]:
    """A list of `grammar.txt` in both languages, for words that cannot be mistaken for the other language's."""
    return frozenset(fold(word) for locale in ("en-US", "pt-BR") for word in word_lists(locale, "grammar")[heading])


@cache
def roots(heading: str) -> tuple[str, ...]:
    """A shared list, for `str.startswith` and `str.endswith`."""
    return tuple(shared_words(heading))


def has_root(words: list[str], heading: str) -> bool:
    """One of the words starts with a root of that shared list."""
    starts = roots(heading)
    return any(word.startswith(starts) for word in words)
