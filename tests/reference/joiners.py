"""Rule R05 of the standard: bidirectional controls and zero-width characters go, but a meaningful joiner may stay."""

import regex
import unicodedata2

from .text import Step, delete, nfkc, replace

ZWNJ = "\N{ZERO WIDTH NON-JOINER}"
ZWJ = "\N{ZERO WIDTH JOINER}"

INVISIBLE = r"[\u061c\u200b-\u200f\u202a-\u202e\u2066-\u2069]"
PRESENTATION_FORMS = r"[\ufb50-\ufdff\ufe70-\ufeff]"
QURANIC_MARKS = (
    r"[\u0615-\u061a\u0653\u0656-\u0658\u06d6-\u06ed\u0898-\u089f\u08ca-\u08e9\u08f0-\u08f3\u08ff"
    r"\U00010efd-\U00010eff]"
)

spell_out_forms = replace(PRESENTATION_FORMS, nfkc)
skip_transparent = delete(rf"\p{{Joining_Type=T}}|[\u200b-\u200d\u0640]|{QURANIC_MARKS}")
skip_emoji_decoration = delete(r"[\ufe0e\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]")


def follows_virama(before: str) -> bool:
    marks = regex.search(r"\p{M}*\Z", before)[0]
    return any(unicodedata2.combining(mark) == 9 for mark in marks)


def breaks_a_join(before: str, after: str) -> bool:
    left = skip_transparent(spell_out_forms(before))[-1:]
    right = skip_transparent(spell_out_forms(after))[:1]
    return bool(
        regex.match(r"[\p{Joining_Type=D}\p{Joining_Type=L}\p{Joining_Type=C}]", left)
        and regex.match(r"[\p{Joining_Type=D}\p{Joining_Type=R}\p{Joining_Type=C}]", right)
    )


def links_emoji(before: str, after: str) -> bool:
    neighbours = skip_emoji_decoration(before)[-1:] + after[:1]
    return bool(regex.match(r"\p{Extended_Pictographic}{2}", neighbours))


def is_meaningful(before: str, joiner: str, after: str) -> bool:
    has_effect = breaks_a_join if joiner == ZWNJ else links_emoji
    return follows_virama(before) or has_effect(before, after)


def strip_invisible(spare: str = "") -> Step:
    """The step that deletes invisible characters, except the joiners in `spare` where they are meaningful."""

    def step(text: str) -> str:
        def decide(match: regex.Match) -> str:
            before, character, after = text[: match.start()], match[0], text[match.end() :]
            return character if character in spare and is_meaningful(before, character, after) else ""

        return regex.sub(INVISIBLE, decide, text)

    return step
