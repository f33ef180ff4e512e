#!/bin/sh
# Installs the system programs that some tests need, where that takes no password.
# Tests whose program is still missing are skipped by name; in CI they fail.
set -eu

missing=""
need() { PATH="$PATH:/usr/sbin" command -v "$1" >/dev/null || missing="$missing $2"; }
need git git
need make make
need cc "gcc libc6-dev"
need curl curl
need openssl openssl
need redis-server redis-server
need chromium chromium
need nginx nginx-light
need promtool prometheus
need bwrap bubblewrap
need strace strace
need unshare util-linux
need systemd-analyze systemd
need /usr/bin/node nodejs
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then as_root=""; else as_root="sudo -n"; fi
if command -v apt-get >/dev/null && $as_root true 2>/dev/null; then
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
    # The tests start servers of their own, so switch off those that we have just installed.
    for package in $missing; do
        case $package in redis-server | nginx-light | prometheus)
            $as_root systemctl disable --now "${package%-light}" 2>/dev/null || true
        esac
    done
else
    echo "Not installed, so their tests will be skipped:$missing"
fi
