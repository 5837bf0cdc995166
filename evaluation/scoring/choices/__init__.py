"""Multiple choice: which option does an answer commit to, and which is the key?"""

from .keys import key_letter, option_text
from .pick import Pick
from .reader import read_option, read_options

__all__ = ["Pick", "key_letter", "option_text", "read_option", "read_options"]
