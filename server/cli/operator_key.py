"""Where `ops` and `top` find the operator's key."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from ...protocol.client.connection import web_url
from ...protocol.keys import OPERATOR_KEY, read_key
from ..terminal import printable
from .options import data_option, url_option

F = TypeVar("F", bound=Callable[..., Any])
KEY_VARIABLE = "ANTHILL_OPERATOR_KEY"


def operator_options(function: F) -> F:
    """`url`, and the `data` and `key_file` that `operator_key` takes."""
    key_file_option = click.option(
        "--key-file",
        type=click.Path(dir_okay=False, path_type=Path),
        help=f"A file with the operator's key.  [default: ${KEY_VARIABLE}, or the data folder's]",
    )
    return url_option(data_option(key_file_option(function)))


def operator_key(url: str, data: Path, key_file: Path | None) -> str:
    source = click.get_current_context().get_parameter_source("data")
    advice = f"Give the operator's key with --data, --key-file or {KEY_VARIABLE}."
    if key_file is None and source is ParameterSource.DEFAULT:
        if key := os.environ.get(KEY_VARIABLE):
            return key.strip()
        # ANTHILL_URL may name a stranger's arena, which must not get our key unasked.
        if not is_local(url):
            raise click.ClickException(printable(f"{url} is not on this machine. {advice}"))
    path = key_file or data / OPERATOR_KEY
    try:
        return read_key(path)
    except OSError as error:
        message = f"Cannot read {path}: {error.strerror}. {advice}"
        raise click.ClickException(printable(message)) from None


def is_local(url: str) -> bool:
    try:
        return urlsplit(web_url(url)).hostname in ("127.0.0.1", "::1", "localhost")
    except ValueError:
        return False
