# The wrapper: the detached process that claims a tag, runs its driver and records how that ended.

wb_wrapper() {
  exec </dev/null
  # Whoever asked may be gone at any moment.
  trap '' HUP PIPE
  wb_check_unclaimed "$1" "$2"
  wb_in_environment wb_supervise
}

# Copies its input to a log. Past the size limit, or on a full disk, it reads on and keeps only the end, so the driver
# never meets a write error.
wb_keep_log() {
  (ulimit -f $((wb_log_bytes / 1024)) && exec cat) >>"$1" && return
  # The read holds the note back until the end, by when there may be room for it.
  tail -c "$wb_tail_bytes" | { read -rN 1 _; printf '\n[warpbeam: part of this log was dropped]\n'; cat; } >>"$1"
  cat >/dev/null
}

# Job ids are picked out as they pass, so that asking for them never means reading a log.
wb_pump() {
  tee >(wb_keep_log "$wb_dir/$1") | (
    # Bounds what one endless line can cost.
    ulimit -v 262144
    LC_ALL=C exec grep -aoE --line-buffered -m "$wb_most_ids" \
      -e '(Submitted application application|Submitting tokens for job: job)_[0-9]+_[0-9]+' \
      -e '(Submitting tokens for|Running) job: job_local' >>"$wb_claim"
  )
}

wb_keep_tickets_fresh() {
  while read -rt "$wb_ticket_seconds" _; (($? > 128)); do wb_refresh_tickets 2>>"$wb_dir/stderr"; done
}

# What a failed or stopped driver left running could still submit a job, beside the next attempt's.
wb_end_leftovers() {
  local tenths
  wb_read_record
  wb_signal TERM || return
  for ((tenths = 0; tenths < 100; tenths += 2)); do
    sleep 0.2
    wb_signal 0 || return
  done
  while wb_signal KILL; do sleep 1; done
}

wb_supervise() {
  local driver code pumps=() tries
  wb_stage_and_claim $$ $$
  trap '' TERM XFSZ
  export WARPBEAM_TAG=$wb_tag
  exec 6<>"$wb_claim" 7>&1 >/dev/null 2>&1
  [[ -z $wb_principal ]] || exec 5> >(exec 7>&-; wb_keep_tickets_fresh)
  exec 3> >(exec 7>&-; wb_pump stdout)
  pumps+=($!)
  exec 4> >(exec 3>&- 7>&-; wb_pump stderr)
  pumps+=($!)

  # Job control gives the driver a process group of its own.
  set -m
  (
    trap - HUP PIPE TERM XFSZ
    wb_start_time "$BASHPID" && echo "driver $BASHPID $wb_started" 2>/dev/null >>"$wb_claim"
    [[ ! -e $wb_claim.stop ]] || exit 143
    wb_become "${wb_words[@]}"
  ) >&3 2>&4 3>&- 4>&- 5>&- 6>&- 7>&- &
  driver=$!
  set +m
  printf wb-started >&7
  exec 3>&- 4>&- 7>&-

  wait "$driver"
  code=$?
  [[ $code == 0 && ! -e $wb_claim.stop ]] || wb_end_leftovers
  # The status says that the ids are complete. Something left in the background may hold the logs open for ever.
  for ((tries = 0; tries < 250; tries++)); do
    kill -0 "${pumps[0]}" || kill -0 "${pumps[1]}" || break
    sleep 0.02
  done
  # Only a copy-on-write file system can refuse this.
  until printf %-3s "$code" >&6; do sleep 5; done
}
