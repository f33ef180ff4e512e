"""Decides whether work passes. Work can fail, but it cannot cause a `grader_error`."""

from .graders import Graders, try_graders
from .trial import GraderBroken, Trial

__all__ = ["GraderBroken", "Graders", "Trial", "try_graders"]
