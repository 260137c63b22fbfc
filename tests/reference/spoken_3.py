"""The equivalences that spoken-3 has of its own, and the steps that it adds for the Quran."""

from functools import cache, partial

from . import quran, spoken_2
from .sides import rows
from .spoken_2 import phrases
from .stages import LENIENT, standard
from .text import WHITE_SPACE, replace, split

THAT_NOT = tuple((f"{proclitic}ألا", f"{proclitic}أن لا") for proclitic in ("", "و", "ب", "وب"))
THEN = (("إذا", "إذن"), ("فإذا", "فإذن"))

ARABIC_EDGES = (
    *spoken_2.ARABIC_EDGES,
    partial(spoken_2.spacing, language="ar", initials=True),
    partial(phrases, table="spoken-3-ar-names", clitics=True),
    partial(phrases, table="spoken-3-ar-spelling"),
    partial(phrases, more=THAT_NOT, written_with="أ"),
    partial(phrases, more=THEN, written_with="\N{ARABIC FATHATAN}"),
    partial(phrases, table="spoken-3-latin-spelling"),
)
URDU_EDGES = (
    *spoken_2.URDU_EDGES,
    partial(spoken_2.spacing, language="ur", initials=True),
    partial(phrases, table="spoken-3-ur-spelling"),
    partial(phrases, table="spoken-ur-final-vowels"),
    partial(phrases, table="spoken-3-latin-spelling"),
)

lenient = partial(standard, **LENIENT)
seat_before_waw = replace("[ءئ](?=و)", "ؤ")


@cache
def edition_spellings() -> dict[tuple[str, ...], list[str]]:
    def words(text: str) -> list[str]:
        return seat_before_waw(lenient(text)).split()

    return {tuple(words(row[0])): words(row[1]) for row in rows("quran-editions")}


def one_edition(text: str) -> str:
    """Respell listed words and pairs of words, the longer first."""
    waiting, done = split(text, WHITE_SPACE), []
    while waiting:
        size = 2 if tuple(waiting[:2]) in edition_spellings() else 1
        done += edition_spellings().get(tuple(waiting[:size]), waiting[:1])
        waiting = waiting[size:]
    return " ".join(done)


QURAN = (*quran.STEPS, replace("\ufdfd", " بسم الله الرحمن الرحيم "), lenient, seat_before_waw, one_edition)
