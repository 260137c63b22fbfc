"""The error explorer: every alignment of a report, packed for the script that searches and draws them.

`table.js` reads what `packing` writes, and describes the format.
"""
