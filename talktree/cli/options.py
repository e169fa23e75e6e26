"""Options that several commands share."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from talktree.core.events import ModelChoice
    from talktree.core.imports import ImportOptions
    from talktree.web.network import NetworkOptions

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True)
_PORT = click.IntRange(0, 65535)
_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True)


class Number(click.FloatRange):
    """click's own range lets "nan" and "inf" through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


def _language(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    if not text:
        return None
    found = re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", text.strip().lower())
    if not found or found[1] in ("jp", "jpn", "eng"):
        raise click.BadParameter("give a language's code, such as en, or ja for Japanese.")
    return found[1]


def _threshold(_: click.Context, __: click.Parameter, text: str | None) -> float | str | None:
    if text is None or text.lower() == "strict":
        return text and "strict"
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise click.BadParameter("give a probability from 0 to 1, or 'strict'.")


def _whisper(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    return str(Path(name).resolve()) if name and Path(name).is_dir() else name


def _columns(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as ROLE=COLUMN, such as text=utterance.")
    return dict(pair.split("=", 1) for pair in pairs)


def _together[F: Callable[..., Any]](*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


broker_option = click.option(
    "--broker",
    metavar="URL",
    envvar="TALKTREE_BROKER",
    help="Link and score through workers on Kafka, at kafka://HOST:PORT (kafkas:// for TLS).",
)
folder_options = _together(
    click.option("--link-model", "link_folder", type=_FOLDER, help="A link model you trained."),
    click.option("--score-model", "score_folder", type=_FOLDER, help="A score model you trained."),
)
model_options = _together(
    click.option(
        "--whisper",
        metavar="NAME_OR_FOLDER",
        callback=_whisper,
        help="base, small, a hub name or a folder.  [default: the best that keeps up]",
    ),
    click.option(
        "--link-threshold",
        metavar="P",
        callback=_threshold,
        help="Below this a line starts a new thread. 'strict' is tuned for accuracy.",
    ),
    click.option(
        "--link-alpha", type=Number(min=0), help="Weight of the prior for answering recent lines."
    ),
    click.option(
        "--link-floor", type=Number(0, 1, min_open=True), help="The least that the prior can be."
    ),
    folder_options,
    broker_option,
)


def language_option[F: Callable[..., Any]](default: str) -> Callable[[F], F]:
    return click.option(
        "--language", metavar="CODE", callback=_language, help=f"en, ja, ...  [default: {default}]"
    )


input_options = _together(
    click.option(
        "--out",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write the result here, in the exchange format (.jsonl or .jsonl.gz).",
    ),
    language_option("told from the input"),
    click.option("--title", default="", help="The session's name in the library."),
    click.option("--word", "words", multiple=True, help="A subject word. May be repeated."),
    click.option("--motion", help="Treat the input as a debate on this motion."),
    click.option(
        "--format",
        metavar="ID",
        help="With --motion: pda, wsdc, bp, ld, pf, ...  [default: free order]",
    ),
    click.option("--table", is_flag=True, help="Each track holds several voices."),
    click.option("--keep-audio", is_flag=True, help="Keep the speech, so that it can be played."),
    click.option(
        "--column",
        "columns",
        metavar="ROLE=COLUMN",
        multiple=True,
        callback=_columns,
        help="Which of a table's columns holds the speaker, text, start, end, group or id.",
    ),
    model_options,
)
new_model_option = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The new model's folder. After an interruption, repeat the command to carry on.",
)
viewer_options = _together(
    click.option(
        "--port",
        metavar="N",
        type=_PORT,
        help="The viewer's port.  [default: 8470, or any free one]",
    ),
    click.option("--no-browser", is_flag=True, help="Only print the viewer's address."),
)
network_options = _together(
    click.option("--network", is_flag=True, help="Open to other devices now, over HTTPS."),
    click.option("--network-address", metavar="IP", help="Listen on only this IPv4 address."),
    click.option(
        "--network-port",
        metavar="N",
        type=_PORT,
        help="The port for other devices.  [default: 8471, or any free one]",
    ),
    click.option(
        "--certificate", type=_FILE, help="The school's own, as PEM.  [default: self-signed]"
    ),
    click.option("--key", type=_FILE, help="The certificate's private key, if in another file."),
)


def network_choice(given: dict[str, Any]) -> NetworkOptions:
    from talktree.web.network import EVERY_ADDRESS, NetworkOptions

    if given["key"] and not given["certificate"]:
        raise click.UsageError("--key goes with --certificate.")
    return NetworkOptions(
        address=given["network_address"] or EVERY_ADDRESS,
        port=given["network_port"],
        certificate=given["certificate"],
        key=given["key"],
    )


def model_choice(given: dict[str, Any]) -> ModelChoice:
    from talktree.core.events import ModelChoice

    return ModelChoice(**{name: given[name] for name in ModelChoice.__struct_fields__})


def import_options(given: dict[str, Any]) -> ImportOptions:
    """Held to the log's limits now, since a session that broke them could not be reopened."""
    import msgspec

    from talktree.core.imports import ImportOptions

    try:
        return msgspec.convert({**given, "models": model_choice(given)}, ImportOptions)
    except msgspec.ValidationError as error:
        raise click.UsageError(f"An option is too long: {error}.") from error
