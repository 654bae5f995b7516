# shellcheck shell=bash
# Stopping and starting one daemon while the rest keep their state.

# A crash, not a shutdown: that is the harder case for a client.
crash_daemon() {
  local pid
  pid=$(daemon_pid "$1") || return 0
  [[ $1 != sshd ]] || end_ssh_connections
  kill -KILL "$pid"
  while is_running "$1"; do sleep 0.1; done
}

revive_daemon() {
  is_running "$1" || start_daemon "$1"
  await_daemon "$1"
  # A ResourceManager is of no use until the node has registered with it again.
  [[ $1 != resourcemanager* ]] || await_daemon nodemanager
}

command_control() {
  local action=$1 name=${2:-} choices
  load_running_options
  mapfile -t choices < <(daemons | grep -E '^(resourcemanager|jobhistory|sshd|kdc)')
  require_one_of "$action" "$name" "${choices[@]}"
  expect_no_arguments "${@:3}"
  [[ $action == start ]] || crash_daemon "$name"
  [[ $action != stop ]] || return 0
  prepare_programs
  revive_daemon "$name"
}

command_failover() {
  local name active
  load_running_options
  $HA || refuse "failover needs a sandbox started with --ha"
  prepare_programs
  for name in $(resource_managers); do revive_daemon "$name"; done
  active=$(active_manager) || fail "no ResourceManager is active; see $SANDBOX/logs"
  crash_daemon "$active"
  await_daemon nodemanager
  revive_daemon "$active"
  say "$(active_manager) is active"
}
