"""No regular expression needs what Python 3.11.0 to 3.11.4 match wrongly (python/cpython issues 100061 and 106052)."""

import ast
import json
import re
import sys
from re import _constants as codes
from re import _parser as parser

import pytest

from tests.conftest import ROOT, run

ONE_CHARACTER = (codes.LITERAL, codes.NOT_LITERAL, codes.ANY, codes.IN)


def is_broken(node):
    """Whether a parsed pattern has an atomic group, or a possessive repeat of more than one character."""
    match node:
        case (codes.ATOMIC_GROUP, _):
            return True
        case (codes.POSSESSIVE_REPEAT, (_, _, body)):
            return len(body) != 1 or body[0][0] not in ONE_CHARACTER
        case tuple() | list() | parser.SubPattern():
            return any(map(is_broken, node))
    return False


def broken(strings):
    found = []
    for string in strings:
        try:
            parsed = parser.parse(string)
        except re.error:
            continue  # it is no pattern
        if is_broken(parsed):
            found.append(string[-100:])
    return found


def test_the_check_tells_groups_from_characters():
    groups = ["(?:ab)*+", "(a)++", "x|(?=(?:a|bc)?+)", "((?>a))*"]
    assert broken([*groups, "a*+", r"[^ab]{1,3}+", r"(?:\s++a)*"]) == groups


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_no_pattern_has_a_possessive_or_atomic_group():
    patterns = json.loads(run(sys.executable, "-m", "tests.text.patterns", cwd=ROOT).stdout)
    assert any("(?P<digits>" in pattern for pattern in patterns)
    assert broken(patterns) == []


def test_no_piece_of_a_pattern_in_the_source_has_one():
    """This also reaches the patterns that only rare input compiles."""
    trees = [ast.parse(path.read_bytes()) for path in (ROOT / "metric").rglob("*.py")]
    constants = [node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    syntax = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+|\(\?>")
    assert [value for value in constants if isinstance(value, str) and syntax.search(value)] == []
