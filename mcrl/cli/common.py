"""What the commands share: reading flags, and refusing bad input in one sentence."""

import codecs
import io
import json
import re
import signal
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import tyro
from tyro.constructors import PrimitiveConstructorSpec

from mcrl import checks

INTERRUPTED = 130


def number(text: str) -> int | float | str:
    """A number if the text spells one. Anything else is left for `checks` to refuse by name."""
    with suppress(ValueError):
        value = float(text)
        # 20.000 may mean twenty thousand, so it is not taken for the whole number 20.
        whole = value.is_integer() and abs(value) < 2**53 and not text.endswith(".000")
        return int(value) if whole else value
    return text


def word(metavar: str, read: Callable[[str], Any] = number, many: bool = False) -> Any:
    """Annotates a flag that takes one word, or `many` as a list."""
    return PrimitiveConstructorSpec(
        nargs="*" if many else 1,
        metavar=f"{metavar} ..." if many else metavar,
        instance_from_str=lambda words: list(map(read, words)) if many else read(words[0]),
        is_instance=lambda _: True,
        str_from_instance=lambda value: [str(value)],
    )


NO_DEFAULT = tyro.conf.arg(help_behavior_hint="")
Whole = Annotated[Any, word("N"), NO_DEFAULT]
Seeds = Annotated[Any, word("N|A-B|A,B", str), NO_DEFAULT]
EnvId = Annotated[Any, word("ID", str), NO_DEFAULT]
Json = Annotated[Any, word("JSON", str), NO_DEFAULT]
File = Annotated[Any, word("FILE", Path), NO_DEFAULT]
Folder = Annotated[Any, word("DIR", Path), NO_DEFAULT]
Switch = Annotated[bool, tyro.conf.FlagCreatePairsOff, NO_DEFAULT]


def flag(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"


def parse[Flags](
    kind: type[Flags], argv: list[str] | None, prog: str, description: str = ""
) -> Flags:
    """The flags as a dataclass. An unknown one is refused, with the nearest that exists."""
    try:
        with redirect_stderr(io.StringIO()) as complaint:
            flags, unknown = tyro.cli(
                kind,
                args=argv,
                prog=prog,
                description=description or None,
                return_unknown_args=True,
            )
    except SystemExit as stop:
        if not stop.code:
            raise
        # tyro's own message is a box: a title, the cause, then a pointer to --help.
        plain = re.sub(r"\x1b\[[\d;]*m|[│╰╯├┤]", "", complaint.getvalue()).partition("\n")[2]
        cause = next(part for part in re.split(r"─+|-{10,}", plain) if part.strip())
        raise ValueError(" ".join(cause.split())) from None
    if unknown and unknown[0].startswith("-"):
        names = [flag(field.name) for field in fields(kind)]  # type: ignore[arg-type]
        name = unknown[0].partition("=")[0]
        checks.known(name, [other for other in names if other != name], "flag")
    if unknown:
        raise ValueError(f"Unexpected argument {unknown[0]!r}; see {prog} --help.")
    return flags


def seed_list(text: str) -> tuple[int, ...]:
    """Seeds typed as a count (`20`), a range (`100-119`) or a list (`3,5,8`)."""
    seeds: Any = number(text)
    if ends := re.fullmatch(r"(\d+)-(\d+)", text):
        seeds = range(int(ends[1]), int(ends[2]) + 1)
    elif re.fullmatch(r"[1-9]\d?,\d{3}|[1-9]\d{0,2}(,\d{3})*,0\d\d", text):
        raise ValueError(
            f"--seeds {text} could be a count or a list; "
            "write a count without commas, or end a list with one."
        )
    elif "," in text:
        seeds = [number(part) for part in text.split(",") if part]
    return checks.seed_list(seeds)


def json_options(text: str | None) -> dict[str, Any]:
    with suppress(json.JSONDecodeError):
        if isinstance(options := json.loads(text or "{}"), dict):
            return options
    raise ValueError("""--env-options must be a JSON object, such as '{"map_name": "8x8"}'.""")


def warn(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def on_stop(handler: Any, signals: Any = (signal.SIGINT, signal.SIGTERM)) -> Iterator[None]:
    before = {each: signal.signal(each, handler) for each in signals}
    try:
        yield
    finally:
        for each, usual in before.items():
            signal.signal(each, usual)


def _spelled_out(error: Any) -> tuple[str, int]:
    """What stands in for a character that the output's encoding lacks."""
    *script, last = unicodedata.name(error.object[error.start], "?").lower().split()
    lookalike = {"−": "-", "×": "x", "±": "+/-", "─": "-"}.get(error.object[error.start], "?")
    return last.replace("lamda", "lambda") if "greek" in script else lookalike, error.start + 1


@contextmanager
def refusing() -> Iterator[None]:
    """Ends the command with one line, and no traceback, on bad input, Ctrl-C or SIGTERM."""
    codecs.register_error("spelled-out", _spelled_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spelled-out")
    try:
        with on_stop(signal.default_int_handler, [signal.SIGTERM]):
            yield
    except Exception as error:  # an environment may meet bad options with any kind
        ours = isinstance(error, ValueError | TypeError | OSError | MemoryError) and str(error)
        message = ours or f"{type(error).__name__}: {error}".removesuffix(": ")
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}."
        warn(f"Error: {' '.join(message.splitlines())}")
        raise SystemExit(2) from None
    except KeyboardInterrupt:
        warn("Interrupted.")
        raise SystemExit(INTERRUPTED) from None
