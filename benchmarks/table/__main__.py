import argparse
import os
import re
import signal
import sys
from multiprocessing import resource_tracker
from pathlib import Path
from tempfile import TemporaryDirectory

import table
from peak_memory import children
from table import musts, report
from table.calls import Case
from table.costs import cost_of
from table.features import FEATURES
from table.inputs import Inputs
from table.report import Row


def rows_of(feature, inputs, scale):
    sizes = sorted({max(round(size * scale), min(size, feature.least)) for size in feature.sizes})
    cases = {size: Case(**feature.given(inputs, size), cores=feature.cores) for size in sizes}
    for interface in feature.interfaces:
        others = children(os.getpid())
        with interface.opened(cases[sizes[0]]) as run:
            for size in sizes[:-1] if interface.slow and sizes[1:] else sizes:
                with cases[size].with_output() as case:
                    row = Row(feature, interface, size, cost_of(lambda: run(case), others))
                print(f"{feature.name}, {interface.name}, {size:,}: {row.cost.seconds:.2f} s", file=sys.stderr)
                yield row


def main():
    parser = argparse.ArgumentParser(description=table.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    parser.add_argument("--work", type=Path, default=Path(".bench"), help="where inputs and models are kept")
    parser.add_argument("--rows", type=re.compile, default="", help="only the features whose names match")
    parser.add_argument("--scale", type=float, default=1, help="a factor on every size, for a quick trial")
    options = parser.parse_args()
    if not (options.data / "records").is_dir():
        parser.error(f"{options.data} has no records/. Name the folder that docs/benchmarks.md describes.")
    if not (features := [each for each in FEATURES if options.rows.search(each.name)]):
        parser.error(f"No feature matches. They are: {'; '.join(each.name for each in FEATURES)}.")

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped too
    resource_tracker.ensure_running()  # now, or it would count towards the first row's memory
    with TemporaryDirectory() as home, Inputs(options.data.resolve(), options.work.resolve()) as inputs:
        os.environ["LUCHS_HOME"] = home
        rows = [row for feature in features for row in rows_of(feature, inputs, options.scale)]
    print(*report.lines(rows), "", *musts.lines(rows), sep="\n")


main()
