"""Numbers as people say and write them.

A `vocabulary` of number words cuts words into `tokens`, from which the `grammar` reads a value. On those stand:

- The `steps` and `numerals`, which rewrite one text, and so commit to one reading of it.
- The `rule`, under which two runs of words are equal if they share any reading. With its `lexicon`, `line` cuts a run
  into tokens. On its `amounts` stand `measures`, `calendar` and `digit_sequences`, and `reading` puts them together.
"""
