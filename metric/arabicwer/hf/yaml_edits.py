"""Give a YAML document new data, and keep the text of every value that stays the same."""

import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

_REST_OF_LINE = re.compile(r"[^\r\n]*(\r\n|\r|\n)")


class Edit(NamedTuple):
    """The text that takes the place of a span."""

    start: int
    end: int
    text: str


def rewritten(text: str, data: dict[str, Any], line_end: str) -> str | None:
    """The document, edited to hold `data`, or None if an anchor ties what changes to what must not.

    >>> rewritten("a: 1.10  # kept\\nb: [no]\\n", {"a": 1.1, "b": [False, 2]}, "\\n")
    'a: 1.10  # kept\\nb: [no, 2]\\n'
    """
    editor = _Editor(text, line_end)
    root = yaml.compose(text, _PositionLoader)
    if root is None:
        return text + editor.block(data, 0)
    pieces, done = [], 0
    for edit in sorted(editor.edits(root, yaml.safe_load(text), data), key=lambda edit: edit.start):
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    edited = "".join(pieces) + text[done:]
    try:
        return edited if yaml.safe_load(edited) == data else None
    except yaml.YAMLError:
        return None


class _PositionLoader(yaml.SafeLoader):
    """Gives an alias a node at its own position, where PyYAML gives the node of its anchor."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        parser: Any = self  # its stubs have no types
        if not parser.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = parser.get_event()
        return yaml.ScalarNode("alias", alias.anchor, alias.start_mark, alias.end_mark)


class _Editor:
    """Finds the edits to one document, whose last line has a line end."""

    def __init__(self, text: str, line_end: str) -> None:
        self.text, self.line_end = text, line_end

    def edits(self, node: yaml.Node, old: Any, new: Any) -> Iterator[Edit]:
        """What turns a node's `old` value into the `new` one. A collection that loses nothing is edited inside."""
        if _same(old, new):
            return
        if isinstance(node, yaml.MappingNode) and old and isinstance(new, dict) and old.keys() <= new.keys():
            yield from self._mapping_edits(node, old, new)
        elif isinstance(node, yaml.SequenceNode) and old and isinstance(new, list) and len(old) <= len(new):
            for item, old_item, new_item in zip(node.value, old, new, strict=False):
                yield from self.edits(item, old_item, new_item)
            if len(new) > len(old):
                yield self._append(node, new[len(old) :], node.start_mark.column)
        else:
            space = " " if self.text[node.start_mark.index - 1] == ":" else ""
            yield Edit(node.start_mark.index, _end(node), space + _flow_items([new]))

    def block(self, items: Any, column: int) -> str:
        """A list or a dict as whole lines, indented to a column."""
        lines = yaml.safe_dump(items, sort_keys=False, allow_unicode=True).splitlines()
        return "".join(" " * column + line + self.line_end for line in lines)

    def _mapping_edits(self, node: yaml.MappingNode, old: dict[Any, Any], new: dict[Any, Any]) -> Iterator[Edit]:
        column = node.value[0][0].start_mark.column
        written = {key.value: value for key, value in node.value}
        changed = {key: value for key, value in new.items() if key not in old or not _same(old[key], value)}
        added = {}
        for key, value in changed.items():
            if key not in written:
                added[key] = value
            elif not old[key] and isinstance(value, list) and not node.flow_style:
                yield from self._fill(written[key], value, column)
            else:
                yield from self.edits(written[key], old[key], value)
        if added:
            yield self._append(node, added, column)

    def _fill(self, empty: yaml.Node, items: list[Any], column: int) -> Iterator[Edit]:
        """Write items below a key, in place of its `[]` or `null`."""
        after_colon = len(self.text[: empty.start_mark.index].rstrip(" "))
        yield Edit(after_colon, _end(empty), "")
        below = self._next_line(_end(empty))
        yield Edit(below, below, self.block(items, column))

    def _append(self, node: yaml.CollectionNode, items: Any, column: int) -> Edit:
        end = _end(_last(node))
        if node.flow_style:
            return Edit(end, end, ", " + _flow_items(items))
        below = self._next_line(end)
        return Edit(below, below, self.block(items, column))

    def _next_line(self, end: int) -> int:
        """Where the line starts that follows the character before `end`."""
        rest = _REST_OF_LINE.match(self.text, end - 1)
        return rest.end() if rest else len(self.text)


def _same(old: Any, new: Any) -> bool:
    return old is new or old == new  # NaN is only identical to itself


def _last(node: yaml.CollectionNode) -> yaml.Node:
    return node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]


def _end(node: yaml.Node) -> int:
    """Where a node's own text ends. The end mark of a block lies past the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style and node.value:
        node = _last(node)
    return node.end_mark.index


def _flow_items(items: Any) -> str:
    """The items of a list or a dict on one line, without the brackets."""
    line = yaml.safe_dump(items, default_flow_style=True, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    return line.strip()[1:-1]
