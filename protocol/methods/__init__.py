"""The method table. Every transport, the client and the reference are made from it.

A method is the attrs class of its parameters, and its docstring is what callers read.
"""

from . import ops, play, watch
from .table import METHODS, Method, method_of

__all__ = ["METHODS", "Method", "method_of", "ops", "play", "watch"]
