# shellcheck shell=bash
# Starting processes that outlive the caller, and ending those and no others.

# Inherited by every daemon, container and SSH session, however it detaches itself later.
OWNER_MARK=WARPBEAM_SANDBOX_OWNER=$SANDBOX

# A pid alone is reused; with its start time and the boot id it names one process. Fails for a dead one.
process_identity() {
  local stat fields
  { stat=$(<"/proc/$1/stat"); } 2>/dev/null || return 1
  read -ra fields <<<"${stat##*) }"
  [[ ${fields[0]} != Z ]] || ((fields[17] > 1)) || return 1
  echo "$1 ${fields[19]} $(cat /proc/sys/kernel/random/boot_id 2>/dev/null)"
}

# Prints the daemon's pid if it is still the process that we started.
daemon_pid() {
  local recorded
  recorded=$(cat "$SANDBOX/pids/$1" 2>/dev/null) && [[ -n $recorded ]] || return 1
  [[ $(process_identity "${recorded%% *}") == "$recorded" ]] && echo "${recorded%% *}"
}

is_running() { daemon_pid "$1" >/dev/null; }

close_inherited_descriptors() {
  local path descriptor
  for path in "/proc/$BASHPID/fd"/*; do
    descriptor=${path##*/}
    ((descriptor <= 2)) || exec {descriptor}>&-
  done
}

spawn_daemon() {
  local name=$1
  shift
  (
    close_inherited_descriptors
    cd "$SANDBOX/data" || exit
    exec setsid env -i "$OWNER_MARK" "HOME=$HOME" "USER=$SANDBOX_USER" "PATH=/usr/local/bin:/usr/bin:/bin" \
      LANG=C.UTF-8 "JAVA_HOME=$RUNTIME" "$@"
  ) </dev/null &>>"$SANDBOX/logs/$name.log" &
  disown
  process_identity $! >"$SANDBOX/pids/$name" || fail "$name did not start; see $SANDBOX/logs/$name.log"
}

owned_pids() {
  local file
  for file in "$SANDBOX"/pids/*; do daemon_pid "${file##*/}" || true; done
  grep -lszxF "$OWNER_MARK" /proc/[0-9]*/environ | cut -d/ -f3 || true
}

# Nothing is kept from one start to the next, so there is no reason to wait for a clean shutdown.
end_owned_processes() {
  local pids deadline=$((SECONDS + 30))
  end_ssh_connections
  while mapfile -t pids < <(owned_pids) && ((${#pids[@]})); do
    ((SECONDS < deadline)) || fail "could not end processes ${pids[*]}"
    kill -KILL "${pids[@]}" 2>/dev/null || true
    sleep 0.2
  done
}

# sshd overwrites its environment with a process title, so its connections are found by their parent.
end_ssh_connections() {
  local listener connection
  listener=$(daemon_pid sshd) || return 0
  for connection in $(ps -o pid= --ppid "$listener"); do kill "$connection" 2>/dev/null || true; done
}
