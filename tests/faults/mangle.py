"""Ways to spoil good input."""

import json
from math import inf, nan

ODD_VALUES = (
    *(None, True, False, 0, -1, 1.5, -0.0, 1e-320, 1e308, inf, nan),
    *(2**31, 2**63, -(2**63) - 1, 2**64, 10**400),
    *("", " ", "\x00", "a\x00b", "\ud800", "\u202eabc", "\x1b[2J", "é" * 300, "x" * 5000, "😀😀😀"),
    *("nan", "inf", "-1", "1e999", "9" * 30, "9" * 5000, "٣", "²", "true", "null", "{}", "[1"),
    *("0001-01-01T00:00+23:59", "9999-12-31T23:59:59-23:59", "1-", "trust-²", "%s{0}", "' or 1 --"),
    *([], [[]], [None], ["a", 1], {}, {"": ""}, {"key": {}}, {"matches": 1}),
    json.loads("[" * 300 + "]" * 300),
    json.loads('{"matches":' * 250 + "1" + "}" * 250),
)
_ODD_BYTES = (b"\x00", b"\xff", b"\r\n", b"\xef\xbb\xbf", b'"', b"\\", b"[" * 2000, b"9" * 30, b"%")


def mangle_value(random, value):
    """A copy with one part replaced, removed or added, at any depth."""
    if not isinstance(value, dict | list | tuple) or not value or random.random() < 0.05:
        return random.choice(ODD_VALUES)
    copy = dict(value) if isinstance(value, dict) else list(value)
    where = random.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    luck = random.random()
    if luck < 0.1:
        del copy[where]
    elif luck < 0.15 and isinstance(copy, dict):
        copy[str(random.choice(ODD_VALUES))] = copy[where]
    elif luck < 0.2 and isinstance(copy, list):
        copy.append(copy[where])
    else:
        copy[where] = mangle_value(random, copy[where])
    return copy


def mangle_bytes(random, data):
    start = random.randrange(len(data) + 1)
    end = start + random.choice([0, 1, 1, 4, 40, len(data)])
    filling = random.choice(
        [b"", random.randbytes(1), data[start:end] * 2, random.choice(_ODD_BYTES)]
    )
    return data[:start] + filling + data[end:]


def mangle_json(random, value):
    if random.random() < 0.75:
        return json.dumps(mangle_value(random, value)).encode()
    return mangle_bytes(random, json.dumps(value).encode())


def as_toml(document):
    pairs = _pairs(document) if isinstance(document, dict) else [_toml(document)]
    return "\n".join(pairs).encode(errors="surrogatepass")


def _pairs(table):
    return [f"{_toml(key)} = {_toml(value)}" for key, value in table.items() if value is not None]


def _toml(value):
    if isinstance(value, dict):
        return f"{{{', '.join(_pairs(value))}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
