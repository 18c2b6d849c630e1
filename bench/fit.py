#!/usr/bin/env python3
"""Times whole k-means fits beside other programs', on the GPU and the CPU, and checks them."""

import argparse
import os
import sys
from pathlib import Path

from fit_parts import alone, defaults, race
from fit_parts.bench import Bench
from harness import options, peers
from harness.checks import Failure
from harness.library import ENGINES, Library
from harness.referee import has_cuda
from harness.shapes import DISTRIBUTIONS, REAL_SHAPES, SHAPES
from harness.table import Table

PARTS = {"fit": race.run, "profile": alone.profile, "linear": alone.linear, "cold": alone.cold,
         "start": alone.start, "default": defaults.speed, "seeds": defaults.quality}

# These can force a slow kernel on the peers, and OpenBLAS read them when NumPy was imported.
BLAS_OVERRIDES = {"OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"}


def parse_options() -> argparse.Namespace:
    parser = options.common_parser(__doc__, runs=3, shapes=REAL_SHAPES | SHAPES)
    options.add_list(parser, "--parts", PARTS, default=["fit"])
    options.add_list(parser, "--distributions", DISTRIBUTIONS)
    options.add_list(parser, "--engines", ENGINES, default=["compute", "cpu"])
    options.add_list(parser, "--peers", [*peers.PEERS, "none"], default=peers.PEERS)
    options.add_list(parser, "--prune", ["on", "off"])
    parser.add_argument("--iterations", type=options.positives, metavar="LIST",
                        help="limits on a fit, in place of 25,100 on the real shapes and 50 on "
                             "the others")
    parser.add_argument("--library", type=Path, default=os.environ.get("GLC_LIBRARY"),
                        metavar="FILE", help="the shared library, if it is not beside the command")
    parser.add_argument("--torch-device", default="cuda", metavar="NAME",
                        help="where the GPU peers run")
    parser.add_argument("--seeds", type=options.positive, default=30, metavar="N",
                        help="fits behind a mean inertia")
    parser.add_argument("--seed-rows", type=options.positive, default=20_000, metavar="N",
                        help="the most rows of those fits")
    args = parser.parse_args()
    args.library = (args.library or args.binary.with_name("libglcluster.so")).resolve()
    if not args.library.is_file():
        parser.error(f"{args.library} is not there; --library or GLC_LIBRARY names another")
    if args.seeds < 2:
        parser.error("a standard error needs --seeds 2 or more")
    return args


def choose_peers(args: argparse.Namespace) -> dict[str, str]:
    """Leaves in args.peers those that can run here, and returns a word on each that is wanted."""
    def wanted(name: str) -> bool:
        sides = {"fastest", *(("compute", "raster") if peers.PEERS[name].gpu else ("cpu",))}
        return ("fit" in args.parts and bool(sides & set(args.engines))
                or name == "lloyd" and bool({"default", "seeds"} & set(args.parts)))

    about, names = {}, [name for name in args.peers if name != "none" and wanted(name)]
    args.peers = []
    for name in names:
        if not peers.installed(name):
            about[name] = "not installed"
        elif peers.PEERS[name].gpu and args.torch_device == "cuda" and not has_cuda():
            about[name] = "not run: PyTorch has no CUDA device"
        else:
            args.peers.append(name)
            try:
                about[name] = peers.load(name, args.threads, args.torch_device).describe()
            except Failure as failure:  # its rows will fail in the same way
                about[name] = f"failed: {failure}"
    return about


def main() -> int:
    if BLAS_OVERRIDES & set(os.environ):
        os.execve(sys.executable, [sys.executable, *sys.argv],
                  {name: text for name, text in os.environ.items() if name not in BLAS_OVERRIDES})
    args = parse_options()
    table = Table("fit", args, (), **choose_peers(args))
    bench = Bench(args, Library(args.library, args.threads), table)
    for part in args.parts:
        PARTS[part](bench)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
