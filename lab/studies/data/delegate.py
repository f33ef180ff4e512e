#!/usr/bin/env python3
"""Usage: delegate [QUESTION]. Asks the host for the arm's delegated step, and prints the answer."""

import socket
import sys

with socket.socket(socket.AF_UNIX) as door:
    door.connect("\0door")
    door.sendall(" ".join(sys.argv[1:]).encode(errors="replace"))
    door.shutdown(socket.SHUT_WR)
    verdict, _, text = door.makefile(encoding="utf-8").read().partition("\n")
if verdict != "answer":
    sys.exit(f"delegate: {text}")
print(text)
