"""`python -m arabicwer`."""

from arabicwer.cli import run

run()
