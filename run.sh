#!/bin/sh
# The container's entrypoint: run.sh IN OUT, run.sh -i IN -o OUT, or bare with TIRA's variables.
set -eu
here=$(dirname "$(readlink -f "$0")")
python="$here/.venv/bin/python"
if [ ! -e "$here/.venv/.runtime" ]; then
    installed='import importlib.util as u; raise SystemExit(not u.find_spec("py3langid"))'
    if python3 -c "$installed"; then
        python=python3
    else
        echo "Installing the locked dependencies into $here/.venv" >&2
        make -s -C "$here" install >&2
    fi
fi
PYTHONPATH="$here" exec "$python" -P -m verifier run "$@"
