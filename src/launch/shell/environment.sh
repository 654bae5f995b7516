# The environment that drivers and tools get.

# Runs a function inside that environment. From here on, PATH and the umask are warpbeam's own again; wb_become
# gives the driver its own. What is wrong with one job only goes into wb_problem, and fails that job.
wb_in_environment() {
  local wb_own_path=$PATH wb_setting wb_then=$1
  cd ~ 2>/dev/null || cd /
  if [[ $wb_env_file ]]; then
    wb_resolve "$wb_env_file"
    [[ -f $wb_path && -r $wb_path ]] || wb_fail "cannot read $wb_path; check launch.env_file"
    set -a --
    . "$wb_path" >/dev/null
    set +aeuxC +o pipefail
    trap - EXIT ERR
    IFS=$' \t\n'
  fi
  for wb_setting in "${wb_env[@]}"; do
    [[ $wb_setting != HADOOP_CONF_DIR=\~/* ]] || wb_setting=HADOOP_CONF_DIR=$HOME/${wb_setting#*/}
    export -- "$wb_setting" 2>/dev/null || wb_problem="cannot set the variable ${wb_setting%%=*}"
  done
  wb_resolve "$wb_cwd"
  [[ -z $wb_cwd ]] || cd "$wb_path" 2>/dev/null || wb_problem="cannot enter the directory $wb_cwd"
  wb_driver_path=$PATH
  if [[ $wb_hadoop == */* ]]; then
    wb_resolve "$wb_hadoop"
    wb_hadoop=$wb_path
    wb_driver_path=${wb_hadoop%/*}:$PATH
  fi
  [[ $wb_hadoop && ${wb_words[0]} == hadoop ]] && wb_words[0]=$wb_hadoop
  PATH=$wb_own_path
  wb_driver_umask=$(umask)
  umask 077
  if [[ $wb_principal ]]; then
    wb_tickets=$wb_root/.tickets-${wb_principal//[!A-Za-z0-9]/_}
    wb_refresh_tickets || wb_fail "kinit failed for $wb_principal; check launch.kerberos and the KDC"
    export KRB5CCNAME=FILE:$wb_tickets
  fi
  "$wb_then"
}

# By rename, so that a client that is starting never reads half a cache.
wb_refresh_tickets() {
  local fresh=$wb_root/.staging/tickets.$wb_host.$BASHPID
  wb_resolve "$wb_keytab"
  PATH=$wb_driver_path:$PATH kinit -k -t "$wb_path" -c "FILE:$fresh" "$wb_principal" >&2 </dev/null &&
    mv -f "$fresh" "$wb_tickets"
}

# Replaces this process with the command.
wb_become() {
  [[ -z $wb_problem ]] || wb_fail "warpbeam: $wb_problem" 126
  umask "$wb_driver_umask"
  PATH=$wb_driver_path
  exec -- "$@"
}

# Prints the tool's output and then its exit status.
wb_tool() {
  wb_use_tag "$1"
  wb_make_root
  wb_stage=$wb_root/.staging/$1
  wb_dir=$wb_stage
  wb_in_environment wb_run_tool
}

wb_run_tool() {
  trap 'rm -rf "$wb_stage"' EXIT
  if [[ $wb_properties ]]; then
    { mkdir "$wb_stage" && wb_apply_overlay; } || wb_fail "cannot write in $wb_root"
  fi
  export WARPBEAM_TAG=$wb_tag
  (wb_become "$(type -P timeout)" -s KILL "$wb_tool_seconds" "${wb_words[@]}")
  printf wb-exit-%d $?
}
