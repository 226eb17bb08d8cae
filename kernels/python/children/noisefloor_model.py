"""Stands for the user's file in a process that the model spawns, so that its functions can be unpickled there."""

import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader

_loader = SourceFileLoader(__name__, os.environ["NOISEFLOOR_MODEL"])
_spec = spec_from_loader(__name__, _loader)
assert _spec
sys.modules[__name__] = module_from_spec(_spec)
_loader.exec_module(sys.modules[__name__])
