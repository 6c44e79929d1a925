"""Writes a built-in zone to standard output, in its own process so that the API stays quick."""

import sys

from pqzone.samples import find_sample

if __name__ == "__main__":
    sys.stdout.buffer.writelines(find_sample(sys.argv[1]).chunks())
