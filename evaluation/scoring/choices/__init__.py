"""Multiple choice: which option does an answer commit to, and which is the key?"""

from .keys import key_letter
from .pick import Pick
from .reader import read_option

__all__ = ["Pick", "key_letter", "read_option"]
