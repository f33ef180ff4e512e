"""The little that the server itself knows of websocket frames (RFC 6455, section 5.2)."""

import struct

TEXT, CLOSE, PING = 0x81, 0x88, 0x89  # first bytes, with the FIN bit
_FIN = _MASKED = 0x80
_CONTROL = 0x08
_TWO_BYTE_LENGTH, _EIGHT_BYTE_LENGTH = 126, 127
_MASK_BYTES = 4


def frame(payload: bytes, first_byte: int = TEXT) -> bytes:
    size = len(payload)
    if size < _TWO_BYTE_LENGTH:
        return struct.pack("!BB", first_byte, size) + payload
    if size < 65536:
        return struct.pack("!BBH", first_byte, _TWO_BYTE_LENGTH, size) + payload
    return struct.pack("!BBQ", first_byte, _EIGHT_BYTE_LENGTH, size) + payload


def is_control(data: bytes) -> bool:
    return bool(data[0] & _CONTROL)


def is_final(data: bytes) -> bool:
    return bool(data[0] & _FIN)


def frame_size(data: bytes) -> int | None:
    """The size of the client's frame that `data` starts with, or `None` if it is too short."""
    if len(data) < 2:
        return None
    length = data[1] & ~_MASKED
    end = {_TWO_BYTE_LENGTH: 4, _EIGHT_BYTE_LENGTH: 10}.get(length, 2)
    if len(data) < end:
        return None
    return end + _MASK_BYTES + (int.from_bytes(data[2:end]) if end > 2 else length)


def whole_text(data: bytes, most_bytes: int) -> bytes | None:
    """The message, if `data` is exactly one valid, unfragmented text frame from a client."""
    if len(data) < 6 or data[0] != TEXT:
        return None
    size, start = data[1] - _MASKED, 6
    if size == _TWO_BYTE_LENGTH:
        size, start = data[2] << 8 | data[3], 8
        if size < _TWO_BYTE_LENGTH:  # a length must take its shortest form
            return None
    elif size == _EIGHT_BYTE_LENGTH:
        return None
    if len(data) != start + size or size > most_bytes:  # an unmasked frame's size is negative
        return None
    mask = (data[start - _MASK_BYTES : start] * (size // _MASK_BYTES + 1))[:size]
    message = (int.from_bytes(data[start:]) ^ int.from_bytes(mask)).to_bytes(size)
    try:
        message.decode()
    except UnicodeDecodeError:
        return None
    return message
