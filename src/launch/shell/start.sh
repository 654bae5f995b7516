# Starting an attempt. See record.sh for the claim.

# Runs a script in a session of its own, and waits only for its answer. The second setsid forks.
wb_detach() {
  local answer
  answer=$(printf '%s\n' "$wb_library" "{ $2" '}' | setsid setsid "$BASH" --norc -c 'eval "$(cat)"' "warpbeam $1" 2>&1)
  [[ $answer == *wb-started || $answer == *wb-taken ]] ||
    wb_fail "${answer:-the launch ended early; an env file must not call exit}"
  printf %s "${answer: -10}"
}

wb_check_unclaimed() {
  wb_use_tag "$1"
  wb_stage=$wb_root/.staging/$1.$2
  wb_make_root
  wb_find_state
  [[ $wb_state == unclaimed ]] || { printf wb-taken && exit; }
}

# Builds the run directory, and claims the tag for process $1 in session $2. It returns only to the one winner.
wb_stage_and_claim() {
  if ! {
    wb_start_time "$1" && mkdir "$wb_stage" && wb_apply_overlay &&
      : >"$wb_stage/stdout" && : >"$wb_stage/stderr" &&
      { ((${#wb_words[@]})) || printf '%s\n' "$wb_script" >"$wb_stage/step.sh"; } &&
      printf '___\n%s\n' "$1 $wb_started $2 $wb_boot $wb_host ${wb_stage##*/}" >"$wb_stage/record"
  }; then
    rm -rf "$wb_stage"
    wb_fail "cannot prepare a run directory in $wb_root"
  fi
  # Over NFS, ln can report failure for a link that it made.
  ln -T "$wb_stage/record" "$wb_claim"
  if ! [[ $wb_claim -ef $wb_stage/record ]]; then
    rm -rf "$wb_stage"
    [[ -f $wb_claim || -L $wb_claim ]] || wb_fail "cannot write in $wb_root"
    printf wb-taken
    exit
  fi
  mv -T "$wb_stage" "$wb_dir" || wb_fail "cannot write in $wb_root"
  # A claim that a power cut could undo would let the job start again.
  sync "$wb_claim" "$wb_root/.claims" "$wb_root" 2>/dev/null
  ((${#wb_words[@]})) || wb_words=("$BASH" --norc "$wb_dir/step.sh")
}

# For a caller that runs the driver itself. Prints the claim, the two directory variables and the words.
wb_attach() {
  wb_check_unclaimed "$1" "$2"
  umask 077
  wb_driver_path=$PATH
  [[ ${wb_words[0]} == hadoop && -x $wb_hadoop ]] && wb_words[0]=$wb_hadoop
  [[ -z $wb_typed_conf_dir || -d $wb_typed_conf_dir ]] || wb_fail "cannot find the directory $wb_typed_conf_dir"
  wb_stage_and_claim "$3" 0
  printf '%s\0' "$wb_claim" "$HADOOP_CONF_DIR" "$YARN_CONF_DIR" "${wb_words[@]}"
}
