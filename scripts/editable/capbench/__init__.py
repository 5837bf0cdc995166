"""Makes the checkout importable as `capbench`, for `pip install -e`.

The checkout itself must stay off `sys.path`, where our `datasets` would hide Hugging Face's.
"""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[3])]
