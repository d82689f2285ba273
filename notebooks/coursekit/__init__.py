"""Pictures, sliders, questions and data for the chapters. You do not need to read this code.

Chapters are stored with still pictures only, so that they read well before they are run.
After editing one, store it again with:

    COURSEKIT_STILL=1 jupyter nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False CHAPTER
"""

from . import data, draw, explore
from .drill import drill
from .outcomes import Matrix
from .quiz import ask, practice
from .tables import table

__all__ = ["Matrix", "ask", "data", "draw", "drill", "explore", "practice", "table"]
