# shellcheck shell=bash

say() { echo "sandbox: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

refuse() {
  say "$@"
  exit 2
}

usage() {
  cat <<'TEXT'
Usage: scripts/sandbox up [--containers N]
       scripts/sandbox down | status
TEXT
}
