"""Annotation: the tags that are deleted, and the words that are optional because of a tag."""

import regex

from .sides import Side, rows
from .text import translate

IN_WORD = r"[\p{L}\p{M}\p{Nd}_]"
fold = translate(dict(zip("أإآٱىیةہۃھک_-", "ااااييههههك  ", strict=True)))


def key(content: str) -> tuple[str, ...]:
    return tuple(regex.sub(r"[^\p{L}\p{Nd}\s]|\u0640", "", fold(content)).lower().split())


ROLES = {key(word): role for word, role in rows("spoken-2-tags")}
BARE = [word for word, role in rows("spoken-2-tags") if role == "bare"]
FORMS = {
    "special": r"(<\|[^|<>\s]{1,40}\|>)",
    "angled": r"(?<!<)</?(\p{L}(?:[^<>\n]{0,58}[^<>\s])?)(?: /)?>(?!>)",
    "square": r"\[([^\[\]\n]{1,60})\]",
    "braced": r"\{([^{}\n]{1,60})\}",
    "round": r"\(([^()\[\]{}<>\n]{1,60})\)",
    "marked": r"(?:\*|\+\+|<<)([^*+<>\[\]{}()\n]{1,30})(?:\*|\+\+|>>)",
    "prefixed": rf"(?<!{IN_WORD})[#%](\p{{L}}{IN_WORD}{{0,59}})",
    "notes": "([♪♫]+)",
    "bare": rf"(?<!{IN_WORD})({'|'.join(BARE)})(?!{IN_WORD})",
}


def verdict(form: str, content: str, before: str) -> str:
    """Whether a span is a "tag", is "speech", or is "doubtful"."""
    words = key(content)
    role = ROLES.get(tuple(word for word in words if not word.isdigit()))
    if form in ("special", "notes", "bare") or (form == "angled" and len(words) <= 3):
        return "tag"
    if form == "square" and any(word.isascii() for word in words):
        if role == "word":
            return "speech" if regex.search(r"\p{L}\Z", before) else "doubtful"
        return "tag" if role else "speech"
    if role or (form in ("square", "braced") and ROLES.get(words[:1]) == "head"):
        return "tag"
    if form == "prefixed" and regex.search(r"\d\s?\Z", before):
        return "speech"
    described = form == "round" and ROLES.get(words[:1]) == "head"
    short = (
        len(words) == 1 if form == "braced" else (described or form in ("square", "prefixed")) and 1 <= len(words) <= 3
    )
    return "doubtful" if short and "".join(words).isalpha() else "speech"


def spans(text: str) -> list[tuple[int, int, str, str]]:
    """Scan from the left. Each span is its start, its stop, its content and its verdict."""
    found, at = [], 0
    while at < len(text):
        for form, pattern in FORMS.items():
            if match := regex.match(pattern, text, pos=at):
                found.append((at, match.end(), match[1], verdict(form, match[1], text[:at])))
                at = match.end()
                break
        else:
            at += 1
    return found


def delete_tags(text: str) -> str:
    if regex.search("|".join(FORMS.values()), text):
        for start, stop, _, kind in reversed(spans(text)):
            text = f"{text[:start]} {text[stop:]}" if kind == "tag" else text
    return text


def optional(side: Side, other: Side, version: int) -> set[int]:
    """The words of its doubtful spans, and those that repeat a tag of the other side beside the same word."""
    found = set()
    for start, stop, _, kind in spans(side.written):
        if kind == "doubtful" and (version == 2 or side.written[start] != "#"):
            found.update(range(len(side.normalize(side.written[:start])), len(side.normalize(side.written[:stop]))))
    for start, _, content, kind in spans(other.written):
        tag, place = side.normalize(content), len(other.normalize(other.written[:start]))
        for at in range(len(side.words)) if kind == "tag" else ():
            stop = at + len(tag)
            same_before = side.words[:at][-1:] == other.words[:place][-1:]
            if side.words[at:stop] == tag and (same_before or side.words[stop:][:1] == other.words[place:][:1]):
                found.update(range(at, stop))
    return found
