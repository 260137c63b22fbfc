"""`python -m arabicwer`."""

import sys

from arabicwer.cli import main

sys.exit(main())
