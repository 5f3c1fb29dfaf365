import sys

from benchmarks.lemmas import main

if __name__ == "__main__":
    main(*sys.argv[1:])
