"""Prints each figure beside its target, and exits 1 if one is missed. tests/benchmarks/run.sh prepares for it."""

import argparse
import importlib
import os

BENCHMARKS = (
    "step",
    "real_steps",
    "settling",
    "real_settling",
    "typing_rate",
    "calc_typing",
    "stopping",
    "takeovers",
    "endurance",
    "leaks",
    "cost",
    "starting",
    "file_tools",
    "commands",
)

parser = argparse.ArgumentParser()
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
names = parser.parse_args().names or BENCHMARKS
if unknown := set(names) - set(BENCHMARKS):
    parser.error(f"there is no benchmark {unknown.pop()}")
print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
is_missed = False
for name in names:
    for words, is_met in importlib.import_module(f"tests.benchmarks.{name}").measure():
        print(f"{ {True: 'met', False: 'MISSED', None: ''}[is_met]:<8}{words}", flush=True)
        is_missed |= is_met is False
raise SystemExit(is_missed)
