"""The programs that the default model is trained on, and those held out to judge it.

The split was fixed before any result. Moving a program after seeing one spoils the held-out set.
"""

from .codecs import CODECS
from .languages import LANGUAGES
from .numeric import NUMERIC
from .stores import STORES
from .systems import SYSTEMS
from .text import TEXT

CORPUS = (*STORES, *SYSTEMS, *LANGUAGES, *CODECS, *TEXT, *NUMERIC)
