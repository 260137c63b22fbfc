"""The standard library's CSV parser, with a limit on a cell's length that is ours alone.

`csv.field_size_limit()` is a setting of the whole process, so we may neither change it nor go by it. It belongs to the
extension module behind `csv`, and each instance of that module has its own state (PEP 489). This is a second instance.
"""

import _csv
from importlib.util import module_from_spec

from arabicwer import limits

assert _csv.__spec__ and _csv.__spec__.loader
_parser = module_from_spec(_csv.__spec__)
_csv.__spec__.loader.exec_module(_parser)
_parser.field_size_limit(limits.MAX_LINE_CHARACTERS)

reader = _parser.reader
Error: type[Exception] = _parser.Error
