"""All that must be guessed about a file before it can be parsed.

`detect` finds its format, with the `delimiters` of a table and the shape of a JSON document (`json_shapes`). `header`
finds which row names the columns, and `columns` which column has which role. They share the usual `names` of columns,
and the signs of `ids`.
"""
