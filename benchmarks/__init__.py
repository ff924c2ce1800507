"""Measurements that are too slow, or too dependent on the machine, for the tests. Run them with `make benchmark`."""

import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PUBLIC_DATA = ROOT.parent / "shared" / "data"

# The brute-force twins and the samplers are the tests' own.
sys.path.append(str(ROOT / "tests"))
