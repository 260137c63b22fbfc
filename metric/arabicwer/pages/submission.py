"""Read a submitted form into a corpus, within the pages' limits."""

import base64
from collections.abc import Mapping
from typing import Any, cast

from arabicwer.corpus import Corpus, without_tags
from arabicwer.errors import InputError, LimitError, UnequalCountsError
from arabicwer.messages import Message, Option, Text, worded_in
from arabicwer.pages import form
from arabicwer.readers import Folder, ReadOptions, Source, Upload, read_corpus
from arabicwer.scoring.expansion_graph import expanded_characters

NOT_OUR_REQUEST = Message("The request is not one that this page sends. Reload the page.")
_BOXES = {
    "references": Message("pasted references"),
    "hypotheses": Message("pasted hypotheses"),
    "second_references": Message("second reference"),
    "second_hypotheses": Message("second system"),
}
"""What each box of text is called as a file."""


def check_limit(size: int, limit: int, cause: Message, place: Text = "") -> None:
    """Refuse a size that is past one of the pages' limits. The cause may name both."""
    if size > limit:
        raise LimitError(cause.with_fields(size=size, limit=limit), place, Message("The command line takes far more."))


def check_utterances(size: int) -> None:
    """Refuse too many of them."""
    check_limit(size, form.MAX_PAIRS, Message("There are {size:,} utterances, and this page's limit is {limit:,}."))


def check_length(size: int, place: Text) -> None:
    """Refuse a transcript that is too long."""
    check_limit(
        size,
        form.MAX_TRANSCRIPT_CHARACTERS,
        Message("It has {size:,} characters, and this page's limit for one transcript is {limit:,}."),
        place,
    )


def _check_characters(size: int) -> None:
    check_limit(
        size,
        form.MAX_CHARACTERS,
        Message("There are more than {limit:,} characters in all, which is this page's limit."),
    )


class Submission:
    """A form's values, each checked against its field, since a request need not come from our page."""

    def __init__(self, values: Mapping[str, Any], language: str) -> None:
        self._values, self.language = values, language
        written = (self[field.name] for field in form.FIELDS if field.kind in ("texts", "line"))
        _check_characters(sum(map(len, written)))

    def __getitem__(self, name: str) -> Any:
        """A choice must be one that was offered: any other policy could name a file on the server."""
        field, value = form.BY_NAME[name], self._values.get(name)
        if field.kind == "choice":
            return value if value in field.choices and value != form.AUTOMATIC else None
        if field.kind in ("choices", "files"):
            chosen = value if isinstance(value, list) else []
            return chosen if field.kind == "files" else [choice for choice in field.choices if choice in chosen]
        return bool(value) if field.kind == "switch" else str(value or "")

    def lines(self, name: str) -> list[str]:
        """The lines of a box that are not blank."""
        return list(filter(None, map(str.strip, self[name].splitlines())))

    def corpus(self) -> Corpus:
        """What the form gives to score.

        Raises:
            InputError: It cannot be read, or is past a limit.
        """
        uploads = self._uploads()
        references, hypotheses = self._files(uploads) if self["source"] == "files" else self._pasted_sides()
        more_references, more_systems = self._pasted("second_references"), self._pasted("second_hypotheses")
        if more_references or more_systems:
            hypotheses = hypotheses or references  # a file of pairs then stands on both sides
        options = self._options(uploads["metadata"])
        try:
            corpus = read_corpus(references + more_references, hypotheses + more_systems, **options)
        except UnequalCountsError as error:
            raise (error if self["source"] == "files" else self._unequal_boxes(error)) from None
        except ModuleNotFoundError:
            raise InputError(Message("This page cannot read Parquet. Save the file as CSV or JSON Lines.")) from None
        _check_limits(corpus)
        return without_tags(corpus, _listed(self["exclude_tags"]) or ())

    def _options(self, metadata: list[Upload]) -> ReadOptions:
        """The fields that are the readers' options have those options' names. A blank one is left out."""
        fields = [field for field in form.FIELDS if field.name in ReadOptions.__annotations__]
        options = {name: self[name].strip() if kind == "line" else self[name] for name, _, _, kind, _ in fields}
        options |= {name: _listed(self[name]) for name in ("ref_column", "hyp_column")}
        options |= {"metadata": metadata, "max_bytes": form.MAX_UNPACKED_BYTES, "tags": "tags" in self["switches"]}
        return cast(ReadOptions, {name: value for name, value in options.items() if value})

    def _pasted(self, name: str) -> list[Source]:
        """A box's text as a file, in which a final line break starts no further line. A blank box gives none."""
        text = self[name]
        if self._have_unequal_lines():  # then an empty line at the end is a stray one, and stands for no silence
            text = "\n".join(text.split("\n")[: text.rstrip().count("\n") + 1])
        upload = Upload(worded_in(self.language, _BOXES[name]), text.encode(errors="replace"), "utf-8")
        return [upload] if text.strip() else []

    def _have_unequal_lines(self) -> bool:
        in_use = [name for name in _BOXES if self["source"] != "files" or form.BY_NAME[name].section != "text"]
        return len({self[name].removesuffix("\n").count("\n") for name in in_use if self[name].strip()}) > 1

    def _pasted_sides(self) -> tuple[list[Source], list[Source]]:
        references, hypotheses = self._pasted("references"), self._pasted("hypotheses")
        if not references:
            raise InputError(
                Message("{option:references} is empty."),
                remedy=Message("Paste a transcript on each line. An empty line stands for silence."),
            )
        if not hypotheses:
            raise InputError(
                Message("{option:hypotheses} is empty."),
                remedy=Message("Paste a transcript on each line. An empty line stands for silence."),
            )
        return references, hypotheses

    def _files(self, uploads: Mapping[str, list[Upload]]) -> tuple[list[Source], list[Source]]:
        if not uploads["reference_files"]:
            raise InputError(
                Message("There is no file under {option:reference_files}."),
                remedy=Message("Add the references there, or one file that holds both sides."),
            )
        return _with_folders(uploads["reference_files"]), _with_folders(uploads["hypothesis_files"])

    def _uploads(self) -> dict[str, list[Upload]]:
        """Each field's files. The page sends no content for those that are too large or that it could not read."""
        chosen = {field.name: self[field.name] for field in form.FIELDS if field.kind == "files"}
        files = [file for field in chosen.values() for file in field]
        check_limit(
            len(files), form.MAX_FILES, Message("There are more than {limit:,} files, which is this page's limit.")
        )
        try:
            sizes = [max(int(file["size"]), len(file["data"] or "") * 3 // 4 - 2) for file in files]
            lost = [str(file["name"]) for file in files if file["data"] is None]
            uploads = {
                name: [Upload(str(file["name"]), base64.b64decode(file["data"] or "")) for file in field]
                for name, field in chosen.items()
            }
        except (ValueError, TypeError, KeyError, OverflowError):
            raise InputError(NOT_OUR_REQUEST) from None
        check_limit(
            sum(sizes),
            form.MAX_FILE_BYTES,
            Message("The files hold {size:,} bytes, and this page's limit is {limit:,}."),
        )
        if lost:
            raise InputError(
                Message("The browser could not read it, or no longer holds it."), lost[0], Message("Choose it again.")
            )
        return uploads

    def _unequal_boxes(self, error: UnequalCountsError) -> InputError:
        """Name the box that differs from the references. The counts are in the order of the sources."""
        boxes = [name for name in ("second_references", "hypotheses", "second_hypotheses") if self[name].strip()]
        references, *counts = error.counts
        name, count = next(pair for pair in zip(boxes, counts, strict=True) if pair[1] != references)
        cause = Message(
            "The lines do not pair up: {option:references} has {references:,}, but {other} has {count:,}.",
            references=references,
            other=Option(name),
            count=count,
        )
        remedy = (
            Message("Put each transcript on the same line as its reference. An empty line stands for silence.")
            if name == "hypotheses"
            else Message("Empty that box if it is left over, or give it a line for each reference.")
        )
        return InputError(cause, remedy=remedy)


def _with_folders(uploads: list[Upload]) -> list[Source]:
    """Gather the files of each chosen folder, whose names start with the folder's."""
    sources: list[Source] = []
    folders: dict[str, list[Upload]] = {}
    for upload in uploads:
        folder, _, name = upload.name.partition("/")
        if not name:
            sources.append(upload)
            continue
        if folder not in folders:
            sources.append(Folder(folder, folders.setdefault(folder, [])))
        folders[folder].append(Upload(name, upload.data))
    return sources


def _listed(text: str) -> list[str] | None:
    """Names that are separated by commas."""
    names = map(str.strip, text.replace("\N{ARABIC COMMA}", ",").split(","))
    return list(filter(None, names)) or None


def _check_limits(corpus: Corpus) -> None:
    check_utterances(len(corpus))
    check_limit(
        len(corpus.systems),
        form.MAX_SYSTEMS,
        Message("There are {size:,} systems, and this page's limit is {limit:,}."),
    )
    columns = [[len(text or "") for text in column[:]] for column in (*corpus.references, *corpus.systems.values())]
    _check_characters(sum(map(sum, columns)))
    if corpus.alternatives:
        check_limit(
            expanded_characters(corpus),
            form.MAX_EXPANDED_CHARACTERS,
            Message(
                "Written out in full, the references' alternatives come to {size:,} characters; the limit here is "
                "{limit:,}."
            ),
        )
    for name, *sizes in zip(corpus.names(), *columns, strict=True):
        check_length(max(sizes), Message("Utterance {id}", id=name))
