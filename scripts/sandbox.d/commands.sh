# shellcheck shell=bash

# Written last by `up` and removed first by `down`, so a start that was cut short never counts as up.
OPTIONS_FILE=$SANDBOX/options

take_lock() {
  mkdir -p "$SANDBOX"
  exec 9>"$SANDBOX/lock"
  flock 9
}

# These paths go unquoted into Hadoop's container scripts and comma-separated lists.
require_plain_path() {
  [[ $1 =~ ^[A-Za-z0-9/._+-]+$ ]] || refuse "Hadoop cannot run under '$1': use only letters, digits and / . _ + - ($2)"
}

all_daemons_run() {
  local name
  for name in $(daemons); do is_running "$name" || return 1; done
}

prepare_programs() {
  mkdir -p "$CACHE"
  install_system
  install_hadoop
  choose_jvm_options
}

load_running_options() {
  local words
  [[ -f $OPTIONS_FILE ]] || fail "not up; run scripts/sandbox up"
  read -ra words <"$OPTIONS_FILE"
  parse_options "${words[@]}"
}

start_afresh() {
  stop_everything
  require_free_ports
  write_fresh_state
  start_all_daemons
}

stop_everything() {
  rm -f "$OPTIONS_FILE"
  end_owned_processes
  rm -f "$SANDBOX"/pids/*
}

command_up() {
  if [[ $(cat "$OPTIONS_FILE" 2>/dev/null) == "$(canonical_options)" ]] && all_daemons_run; then
    say "already up ($(canonical_options))"
    return
  fi
  require_plain_path "$SANDBOX" "make .sandbox a link to such a directory"
  require_plain_path "$CACHE" "set XDG_CACHE_HOME to such a directory"
  prepare_programs
  say "starting ($(canonical_options))"
  trap stop_everything EXIT
  start_afresh
  if lacks_class_archive; then
    build_class_archive
    start_afresh
  fi
  canonical_options >"$OPTIONS_FILE"
  trap - EXIT
  say "up. ResourceManager: $(web_url resourcemanager), config: $SANDBOX/warpbeam.yaml"
  ! $KERBEROS || say "for warpbeam and kinit: export KRB5_CONFIG=$KRB5_DIR/krb5.conf"
}

command_down() {
  stop_everything
  say down
}

command_status() {
  local name pid
  load_running_options
  echo "options          $(<"$OPTIONS_FILE")"
  for name in $(daemons); do
    if pid=$(daemon_pid "$name"); then printf '%-16s running, pid %s\n' "$name" "$pid"; else printf '%-16s stopped\n' "$name"; fi
  done
  all_daemons_run
}
