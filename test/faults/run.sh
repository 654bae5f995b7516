#!/usr/bin/env bash
# Runs the harness on a copy of the built command, with two small disks of its own to fill.
set -euo pipefail
cd "$(dirname "$0")/../.."
mkdir -p .bench
FAULTS_BUILD=$(mktemp -d "$PWD/.bench/faults.XXXXXX")
FAULTS_HOME=$(mktemp -d)
export FAULTS_BUILD FAULTS_HOME
trap 'rm -rf "$FAULTS_BUILD" "$FAULTS_HOME"' EXIT
cp -r dist "$FAULTS_BUILD/dist"
node_modules/.bin/esbuild test/faults/{main,preload}.ts --bundle --format=esm --platform=node --packages=external \
  --log-level=warning --outdir="$FAULTS_BUILD"
mkdir "$FAULTS_HOME"/{agent-disk,edge-disk}

# The mounts are in a namespace that ends with the harness. sshd cannot run as the pretended root that makes them.
enter=(unshare --mount) leave=()
if ((EUID != 0)); then
  enter+=(--map-root-user)
  leave=(unshare "--map-user=$EUID" "--map-group=$(id -g)")
fi
mounted=("${enter[@]}" bash -ec 'for disk in "$FAULTS_HOME"/*-disk; do mount -t tmpfs -o size=48m,mode=700 faults "$disk"; done
  exec "$@"' - "${leave[@]}")
if "${mounted[@]}" true 2>/dev/null; then
  "${mounted[@]}" node "$FAULTS_BUILD/main.js" --small-disks "$@"
else
  echo 'This machine allows no private mounts, so no disk will be filled.' >&2
  node "$FAULTS_BUILD/main.js" "$@"
fi
