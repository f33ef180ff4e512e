"""Compact JWS with Ed25519 (RFC 7515 and RFC 8037), and its keys as a JWK set."""

import hashlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable
from typing import Any

import msgspec
from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey


class BadRecord(Exception):
    """A record does not check out. The message says why."""


def _to_base64(data: bytes) -> bytes:
    return urlsafe_b64encode(data).rstrip(b"=")


def _from_base64(text: str) -> bytes:
    """Strict, since a lax decoder lets some changed characters pass."""
    data = urlsafe_b64decode(text + "==")
    if _to_base64(data).decode() != text:
        raise ValueError("it is not canonical base64url")
    return data


def public_jwk(key: VerifyKey) -> dict[str, str]:
    """The `kid` is the key's RFC 7638 thumbprint."""
    core = {"crv": "Ed25519", "kty": "OKP", "x": _to_base64(bytes(key)).decode()}
    kid = _to_base64(hashlib.sha256(msgspec.json.encode(core)).digest()).decode()
    return {**core, "kid": kid, "alg": "EdDSA", "use": "sig"}


def jwk_set(keys: Iterable[VerifyKey]) -> dict[str, Any]:
    return {"keys": [public_jwk(key) for key in keys]}


class Signer:
    def __init__(self, key: SigningKey) -> None:
        self._key = key
        header = {"alg": "EdDSA", "kid": public_jwk(key.verify_key)["kid"]}
        self._header = _to_base64(msgspec.json.encode(header))

    def sign(self, payload: bytes) -> str:
        signed = self._header + b"." + _to_base64(payload)
        return (signed + b"." + _to_base64(self._key.sign(signed).signature)).decode()


def unverified_payload(jws: str) -> bytes:
    return urlsafe_b64decode(jws.split(".")[1] + "==")


class _Header(msgspec.Struct):
    alg: str
    kid: str


class _Jwk(msgspec.Struct):
    kid: str = ""
    crv: str = ""
    x: str = ""


class _JwkSet(msgspec.Struct):
    keys: list[_Jwk]


def trusted_keys(jwks: bytes | str) -> dict[str, VerifyKey]:
    """The Ed25519 keys of a JWK set, by `kid`."""
    try:
        keys = msgspec.json.decode(jwks, type=_JwkSet).keys
        return {key.kid: VerifyKey(_from_base64(key.x)) for key in keys if key.crv == "Ed25519"}
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadRecord(f"the keys are not a JWK set: {error}") from None


def verified_payload(jws: str, keys: dict[str, VerifyKey]) -> bytes:
    try:
        head, payload, signature = map(_from_base64, jws.split("."))
        header = msgspec.json.decode(head, type=_Header)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadRecord(f"it is not a compact JWS, or it was changed: {error}") from None
    if header.alg != "EdDSA":
        raise BadRecord(f"its signature is {header.alg!r}, and a record's is 'EdDSA'")
    if header.kid not in keys:
        raise BadRecord(f"it is signed by a key that you do not trust (kid {header.kid!r})")
    try:
        keys[header.kid].verify(jws.rpartition(".")[0].encode(), signature)
    except (BadSignatureError, ValueError):
        raise BadRecord("its signature does not match: it was changed, or forged") from None
    return payload
