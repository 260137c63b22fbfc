"""Read a submitted form into transcripts, within the pages' limits."""

import base64
import json
from collections.abc import Iterator, Mapping
from typing import Any

from arabicwer.errors import InputError, LimitError, UnequalCountsError
from arabicwer.pages import form
from arabicwer.readers import Matched, ReadOptions, Upload, stream_matched
from arabicwer.readers.reading import gathered
from arabicwer.render.wording import say


class Submission:
    def __init__(self, values: Mapping[str, Any], language: str) -> None:
        self.values, self.language = values, language

    def __getitem__(self, name: str) -> Any:
        """A choice must be one that was offered: any other policy could name a file on the server."""
        field, value = form.FIELDS[name], self.values.get(name)
        if field.kind == "choice":
            return value if value in field.choices and value != form.AUTOMATIC else None
        if field.kind == "choices":
            return [choice for choice in field.choices if choice in (value or ())]
        if field.kind == "files":
            return self._uploads(value)
        return bool(value) if field.kind == "switch" else str(value or "")

    def check_size(self, size: int, limit: int) -> None:
        if size > limit:
            raise LimitError(f"{say('error.too_much', self.language)} {form.limits(self.language)}")

    def _uploads(self, value: str | None) -> list[Upload]:
        """The pages send files as JSON, with no content for one that is too large or could not be read."""
        try:
            files = [(str(file["name"]), int(file["size"]), file["data"]) for file in json.loads(value or "[]")]
            uploads = [Upload(name, base64.b64decode(data)) for name, _, data in files if data is not None]
        except (ValueError, TypeError, KeyError):
            raise InputError(say("error.unreadable", self.language)) from None
        self.check_size(sum(size for _, size, _ in files), form.FILE_BYTES)
        if len(uploads) < len(files):
            raise InputError(say("error.unreadable", self.language))
        return uploads

    def _sources(self) -> tuple[list[Upload], list[Upload]]:
        references, hypotheses = self["reference_files"], self["hypothesis_files"]
        self.check_size(len(references + hypotheses), form.FILES)
        self.check_size(sum(len(upload.data) for upload in references + hypotheses), form.FILE_BYTES)
        if hypotheses and not references:
            raise InputError(say("error.files", self.language))
        if references:
            return references, hypotheses
        texts = [self[name] for name in ("references", "second_references", "hypotheses", "second_hypotheses")]
        self.check_size(sum(map(len, texts)), form.CHARACTERS)
        if not "".join(texts).strip():
            raise InputError(say("error.empty", self.language))
        names = [say("explain.reference", self.language) + end for end in ("", " 2")]
        names += [say("page.system", self.language, number=number) for number in (1, 2)]
        first, second, system, rival = map(Upload.pasted, names, texts)
        return [first, second][: 1 + bool(texts[1].strip())], [system, rival][: 1 + bool(texts[3].strip())]

    def transcripts(self) -> Matched:
        sources = self._sources()
        options = ReadOptions(
            format=self["input_format"],
            id_column=self["id_column"].strip() or None,
            ref_column=self["ref_column"].strip() or None,
            hyp_column=self["hyp_column"].strip() or None,
            group_by=self["group_by"].strip() or None,
            unmatched=self["unmatched"],
            document=self["document"],
            buckwalter=self["buckwalter"],
        )
        try:
            matched = gathered(self._within_limits(stream_matched(*sources, **options)))
        except UnequalCountsError as error:
            references, *others = error.counts
            other = next((count for count in others if count != references), references)
            raise InputError(say("error.lines", self.language, references=references, hypotheses=other)) from None
        except ModuleNotFoundError:
            raise InputError(say("error.format", self.language)) from None
        return matched

    def _within_limits(self, chunks: Iterator[Matched]) -> Iterator[Matched]:
        pairs = characters = 0
        for chunk in chunks:
            sizes = [len(text) for column in chunk.references + chunk.hypotheses for text in column]
            self.check_size(pairs := pairs + len(chunk), form.PAIRS)
            self.check_size(characters := characters + sum(sizes), form.CHARACTERS)
            self.check_size(max(sizes, default=0), form.LONGEST)
            yield chunk
