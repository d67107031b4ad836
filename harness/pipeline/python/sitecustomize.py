"""Python imports this as it starts, because its folder comes first in PYTHONPATH."""

import os
import sys

# Python only prints an error that is raised here, and would then run the program with its real sink.
try:
    import mustfail_hooks.start
except BaseException as error:
    sys.stderr.write("mustfail cannot hook this Python. It needs 3.9 or later. " + repr(error) + "\n")
    os._exit(2)

mustfail_hooks.start.import_own_sitecustomize()
