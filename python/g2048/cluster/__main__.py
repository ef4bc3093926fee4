"""The command `python -m g2048.cluster`."""

import argparse
import importlib.util
import signal
import sys


def _count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("expected a whole number from 1 up")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    where = shared.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="default: a cluster on 127.0.0.1")
    where.add_argument(
        "--workers", type=_count, metavar="N", help="workers of that cluster; default: one a core"
    )
    shared.add_argument("--json", action="store_true", help="print one JSON object")
    parser = argparse.ArgumentParser(
        prog="python -m g2048.cluster", description="Run g2048 experiments on Dask workers."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    sweep = commands.add_parser("sweep", parents=[shared], help="as g2048 sweep")
    sweep.add_argument("config", metavar="CONFIG")
    sweep.add_argument("--out", metavar="DIR")
    sweep.add_argument("--resume", action="store_true")

    evaluate = commands.add_parser("eval", parents=[shared], help="as g2048 eval")
    evaluate.add_argument("agents", nargs="+", metavar="AGENT")
    evaluate.add_argument("--size")
    evaluate.add_argument("--games", metavar="N|FIRST-LAST")
    evaluate.add_argument("--four-probability", type=float, metavar="P")
    evaluate.add_argument("--spawns", metavar="TABLE")
    evaluate.add_argument("--max-moves", type=_count, metavar="N")
    evaluate.add_argument("--stop-at", type=_count, metavar="TILE")
    evaluate.add_argument("--csv", metavar="FILE")
    evaluate.add_argument("--html", metavar="FILE")
    return parser


def main() -> int:
    arguments = _parser().parse_args()
    if importlib.util.find_spec("distributed") is None:
        print("error: this needs Dask: pip install distributed", file=sys.stderr)
        return 2
    from . import _evaluation, _sweep

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        command = _sweep if arguments.command == "sweep" else _evaluation
        report, text, failure = command.run(arguments)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    except (ValueError, OSError, RuntimeError) as error:
        print(f"error: {error}", file=sys.stderr)
        refused = isinstance(error, ValueError | FileNotFoundError | PermissionError)
        return 2 if refused else 1
    print(report if arguments.json else text.rstrip())
    if failure:
        print(f"error: {failure}", file=sys.stderr)
    return 1 if failure else 0


if __name__ == "__main__":
    sys.exit(main())
