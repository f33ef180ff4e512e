"""A broker's URL. We read it ourselves, since coredis would not check a certificate's name."""

import ssl
from typing import Self
from urllib.parse import parse_qsl, unquote, urlsplit

from attrs import field, frozen

_FORM = "write it as redis://[:PASSWORD@]HOST[:PORT][/NUMBER], or rediss://…"
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")


@frozen
class Address:
    host: str
    port: int
    db: int
    username: str | None
    password: str | None = field(repr=False)
    ssl_context: ssl.SSLContext | None

    @classmethod
    def read(cls, url: str) -> Self:
        """Raises `ValueError`, whose message never holds the password."""
        try:
            parts = urlsplit(url)
            port, db = parts.port, int(parts.path.strip("/") or 0)
        except ValueError:
            raise ValueError(_FORM) from None
        if parts.scheme not in ("redis", "rediss") or not parts.hostname or port == 0 or db < 0:
            raise ValueError(_FORM)
        files, is_tls = dict(parse_qsl(parts.query)), parts.scheme == "rediss"
        if files.keys() - (_TLS_FILES if is_tls else ()):
            raise ValueError(f"only rediss:// takes options, and they are {', '.join(_TLS_FILES)}")
        username, password = (
            unquote(text or "") or None for text in (parts.username, parts.password)
        )
        tls = _tls(*map(files.get, _TLS_FILES)) if is_tls else None
        return cls(parts.hostname, port or 6379, db, username, password, tls)


def _tls(authorities: str | None, certificate: str | None, key: str | None) -> ssl.SSLContext:
    """It trusts the given authorities alone, or else the system's."""
    try:
        context = ssl.create_default_context(cafile=authorities)
        if certificate:
            context.load_cert_chain(certificate, key)
    except OSError as error:
        files = " or ".join(filter(None, (authorities, certificate, key)))
        raise ValueError(f"cannot use {files}: {error.strerror}") from None
    return context
