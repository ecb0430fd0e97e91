#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
root="${AUTOGRADER_ROOT:-/autograder}"

if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-venv libseccomp2
fi
python3 -c 'import sys; sys.version_info >= (3, 10) or sys.exit("Choose Ubuntu 22.04 or later.")'

# Only libraries go here, where student code can read them. The kit stays in source/.
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --quiet --requirement "$root/source/requirements.txt"

# A build that cannot grade fails now, and not at the deadline.
PYTHONPATH="$root/source/kit" "$root/venv/bin/python" -m leafgrade.cli.autograder "$root" load
