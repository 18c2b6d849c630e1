"""A launcher: runs its arguments, then prints their peak resident bytes on a last line.

The kernel starts a child's peak at its parent's size, and a benchmark holds whole data sets.
This process imports almost nothing, so it is smaller than anything that it measures.
"""

import os
import sys

if __name__ == "__main__":
    child = os.fork()
    if child == 0:
        os.execv(sys.argv[1], sys.argv[1:])
    _, status, usage = os.wait4(child, 0)
    print(f"\n{usage.ru_maxrss * (1 if sys.platform == 'darwin' else 1024)}")
    code = os.waitstatus_to_exitcode(status)
    sys.exit(code if code >= 0 else 128 - code)
