#!/usr/bin/env python3
"""Usage: delegate [QUESTION]. Asks the host for the arm's delegated step, and prints the answer."""

import socket
import sys

with socket.socket(socket.AF_UNIX) as host:
    host.connect("\0host")
    host.sendall(" ".join(sys.argv[1:]).encode(errors="replace"))
    host.shutdown(socket.SHUT_WR)
    verdict, _, text = host.makefile(encoding="utf-8").read().partition("\n")
if verdict != "answer":
    sys.exit(f"delegate: {text}")
print(text)
