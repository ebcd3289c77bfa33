"""Runs a script on the pretend driver, and prints the name of each kernel that it launches."""

import runpy
import sys

from stand_in import recording

with recording() as launches:
    runpy.run_path(sys.argv[1])
for launch in launches:
    print("launched", launch.name)
