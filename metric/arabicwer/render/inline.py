"""Text as HTML: messages whose fields keep their own direction, and scripts that a page's policy can name."""

import base64
import hashlib
import json
import unicodedata
from collections import Counter
from collections.abc import Mapping

from markupsafe import Markup, escape

from arabicwer.errors import ArabicwerError
from arabicwer.render.safe import visible
from arabicwer.wording import Text, Voice

_OPEN, _CLOSE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
"""They mark the fields until the sentence has been escaped. `visible` has written out any that a user's text held."""


def worded(text: Text | ArabicwerError, voice: Voice) -> Markup:
    """A message or an error, with each name, option or quotation isolated, so that none can reorder the sentence.

    >>> from arabicwer.errors import at
    >>> from arabicwer.wording import PYTHON
    >>> print(worded(at("<a>.tsv", 3), PYTHON))
    <bdi>&lt;a&gt;.tsv</bdi>, line 3
    """
    if isinstance(text, ArabicwerError):
        sentences = Markup(" ").join(worded(part, voice) for part in (text.cause, text.remedy) if part)
        return Markup("{}: {}").format(worded(text.place, voice), sentences) if text.place else sentences
    isolating = Voice(lambda option: _isolated(voice.option(option)), voice.language, _isolated)
    sentence = _isolated(text) if isinstance(text, str) else isolating(text)
    return escape(sentence).replace(_OPEN, Markup("<bdi>")).replace(_CLOSE, Markup("</bdi>"))


def _isolated(text: str) -> str:
    return _OPEN + visible(text) + _CLOSE


def direction(text: str) -> str:
    """The direction of most of a line's words, each judged by its first letter. A tie is right to left.

    >>> direction("قال he would come")
    'ltr'
    """
    firsts = (next(filter(str.isalpha, word), None) for word in text.split())
    leftward = Counter(unicodedata.bidirectional(letter) in ("R", "AL") for letter in firsts if letter)
    return "rtl" if leftward[True] >= max(leftward[False], 1) else "ltr"


def query(conditions: Mapping[str, str | list[str]]) -> str:
    """An explorer's query as JSON, with its texts as the explorer holds them."""
    shown = {
        key: visible(text) if isinstance(text, str) else list(map(visible, text)) for key, text in conditions.items()
    }
    return json.dumps(shown, ensure_ascii=False)


def script_hash(script: str) -> str:
    """The source that lets one inline script, and no other, run under a Content-Security-Policy."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
