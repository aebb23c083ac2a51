"""A workbench for watching, debugging and teaching adaptive agents.

- `open` shows your agent or your environment in the time-travelling debugger.
- `make`, `make_vec` and `parallel_env` give animat's worlds to your agents. Importing this package also registers
  each built-in world with Gymnasium, as `animat/NAME-v0`.
- `load` runs animat's own minds.
- `read_trace` and `to_minari` turn demonstrations into data.
"""

from ._agent import Agent, Decision
from ._env import Env
from ._making import make, make_vec, parallel_env, register_worlds
from ._native import VERSION, Error
from ._simulation import Simulation, load
from ._traces import read_trace, to_minari
from ._vector import VectorEnv
from ._workbench import open as open

__version__ = VERSION
# `open` is left out, so that `from animat import *` does not hide Python's own.
__all__ = [
    "Agent",
    "Decision",
    "Env",
    "Error",
    "Simulation",
    "VectorEnv",
    "load",
    "make",
    "make_vec",
    "parallel_env",
    "read_trace",
    "to_minari",
]

register_worlds()
