"""Times a Python workload for noisefloor's runner.

usage: worker.py file PATH | worker.py FRAMEWORK KERNEL | worker.py preload MODULE... | worker.py find MODULE...
"""

import importlib.util
import sys


def main(arguments: list[str]) -> None:
    if arguments[0] == "find":
        print(*(name for name in arguments[1:] if importlib.util.find_spec(name)))
        return
    if arguments[0] == "preload":
        from noisefloor_worker import preload

        preload.serve(arguments[1:])
        return
    from noisefloor_worker import protocol, workload

    with protocol.connect() as runner:
        runner.serve(workload.load(arguments[0], arguments[1]))


if __name__ == "__main__":
    main(sys.argv[1:])
