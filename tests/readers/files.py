"""Small files held in memory, for the readers' tests."""

import gzip
import json

from arabicwer.readers import Folder, Upload, read_corpus

REFERENCES = ["ذهب الولد إلى المدرسة", "جاء المعلم مبكرا", "فتح الكتاب ثم قرأ الدرس"]
HYPOTHESES = ["ذهب الولد إلى المدينة", "جاء المعلم باكرا", "فتح الكتاب قرأ الدرس"]
ROWS = list(zip(REFERENCES, HYPOTHESES, strict=True))


def upload(name, content):
    """A file, or for a dictionary a folder."""
    if isinstance(content, dict):
        return Folder(name, [upload(*item) for item in content.items()])
    data = content.encode() if isinstance(content, str) else content
    return Upload(name, gzip.compress(data) if name.endswith(".gz") else data)


def read(files, **options):
    """Files whose names start with `hyp` are hypotheses, those of `metadata` are that, and the rest are references."""
    sources = {name: upload(name, content) for name, content in files.items()}
    tables = [sources.pop(name) for name in options.pop("metadata", ())]
    hypotheses = [sources.pop(name) for name in list(sources) if name.startswith("hyp")]
    return read_corpus(list(sources.values()), hypotheses, metadata=tables, **options)


def pairs(files, **options):
    corpus = read(files, **options)
    return list(zip(corpus.references[0], corpus.hypotheses, strict=True))


def each(template, texts=REFERENCES, order=None):
    """The template filled for each text: `n` counts from 0, `m` from 1, and a text lasts from `a` to `b` seconds."""
    rows = range(len(texts)) if order is None else order
    return "".join(template.format(n=n, m=n + 1, a=4 * n, b=4 * n + 3, text=texts[n]) + "\n" for n in rows)


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def srt(cues):
    def clock(time):
        return f"{int(time // 3600):02}:{int(time // 60 % 60):02}:{time % 60:06.3f}".replace(".", ",")

    return "".join(f"{n}\n{clock(a)} --> {clock(b)}\n{text}\n\n" for n, (a, b, text) in enumerate(cues, 1))
