"""Django looks for models here; they live in the subpackages that they serve."""

from capbench_site.core.discovery import import_parts

import_parts("evaluation", "models")
