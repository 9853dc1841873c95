"""Run benchmark suites, and write their tables into docs/benchmarks.md."""

import argparse
import pkgutil
from importlib import import_module

from benchmarks import page, suites
from benchmarks.bench import FIRST_SEED, Bench
from benchmarks.peers import running_peers


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(known)}; by default all")
    parser.add_argument("--seeds", type=int, help="a trial with this many seeds a row: printed, not written")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED, help="any other makes it a trial too")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(known):
        parser.error(f"no suite named {', '.join(sorted(unknown))}; choose from {', '.join(known)}")

    with running_peers() as peers:
        bench = Bench(peers, arguments.seeds, arguments.first_seed)
        for name in arguments.suites or known:
            section = import_module(f"{suites.__name__}.{name}").run(bench)
            print(f"\n{section}\n")
            if not bench.is_trial:
                page.write(name, section)


if __name__ == "__main__":
    main()
