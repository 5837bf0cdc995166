#!/usr/bin/env python3
"""From a fresh clone to a running CapBench with the sample. Options go to `demo`."""

import os
import subprocess
import sys

from environment import ROOT, prepare

if __name__ == "__main__":
    command = [prepare(for_checks=False), str(ROOT / "manage.py"), "demo", *sys.argv[1:]]
    if os.name == "nt":  # where exec returns to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
