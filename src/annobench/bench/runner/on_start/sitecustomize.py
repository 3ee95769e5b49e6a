"""Python imports this at start-up, so every Python that a method starts adds to the run's trace."""

import os
import runpy
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

_HERE = Path(__file__).parent
if "ANNOBENCH_TRACE" in os.environ and hasattr(sys, "addaudithook"):
    _trace = runpy.run_path(str(_HERE.with_name("trace.py")))
    _trace["add_to_trace"](os.environ["ANNOBENCH_TRACE"])

# The environment may have a module of this name too, which this one hides.
_hidden = PathFinder.find_spec(__name__, [one for one in sys.path if Path(one) != _HERE])
if _hidden and _hidden.loader:
    _hidden.loader.exec_module(module_from_spec(_hidden))
