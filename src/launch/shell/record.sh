# An attempt's record is one small file:
#
#   ___                                      the exit status, written in place so that it needs no free space
#   PID START SESSION BOOT HOST STAGE        the process that claimed the tag and will write that status
#   driver PID START                         then the ids that the client logged, a line each
#
# A launch builds the run directory under .staging/. Hard-linking its record to .claims/TAG is the claim: atomic,
# complete, and still there when the run directory is removed. Renaming the directory to TAG is the last step before
# the driver starts, so a dead claimant whose directory is still staged never started anything. A symbolic link at
# .claims/TAG bars the tag.

wb_use_tag() {
  wb_tag=$1
  wb_dir=$wb_root/$1
  wb_claim=$wb_root/.claims/$1
}

# Sets wb_started, in clock ticks since boot. Fails for a process that has ended.
wb_start_time() {
  local stat fields
  { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return
  fields=(${stat##*) })
  wb_started=${fields[19]}
  [[ ${fields[0]} != [ZX] ]]
}

wb_read_record() {
  local file=$wb_claim line
  wb_code='' wb_pid=0 wb_pid_started=0 wb_session=0 wb_its_boot=$wb_boot wb_its_host='' wb_its_stage=''
  wb_driver='' wb_logged=()
  [[ -f $file ]] || file=$wb_dir/record
  [[ -f $file ]] || return
  {
    read -r wb_code
    read -r wb_pid wb_pid_started wb_session wb_its_boot wb_its_host wb_its_stage
    while read -r line; do
      if [[ $line == driver\ * ]]; then wb_driver=${line#* }; else wb_logged+=("${line##* }"); fi
    done
  } <"$file" || wb_fail "cannot read $file"
}

# Lists the attempt's live processes as "PID GROUP": those that carry its tag, the driver, what descends from them,
# and its session. A pid counts only with its start time, and a session only while one of these is in it.
wb_processes() {
  local tagged
  [[ $wb_its_boot == "$wb_boot" ]] || return 0
  tagged=$(LC_ALL=C grep -lszxF "WARPBEAM_TAG=$wb_tag" /proc/[0-9]*/environ)
  LC_ALL=C grep -as '' /proc/[0-9]*/stat | LC_ALL=C awk -v tagged="${tagged//[!0-9]/ }" -v driver="$wb_driver" \
    -v leader="$wb_session $wb_pid_started" -v session="$wb_session" -v self=$$ '
    BEGIN { for (n = split(tagged, list); n > 0; n--) carries[list[n]] = 1 }
    {
      split($0, path, "/"); pid = path[3]
      sub(/.*\) /, "")
      if (NF < 20 || $1 ~ /[ZX]/) next
      parent[pid] = $2; group[pid] = $3; sid[pid] = $4
      if (pid in carries || (pid " " $20) == driver || (pid " " $20) == leader) ours[pid] = 1
    }
    END {
      if (!(self in parent)) exit 1
      for (pid in ours) if (session && sid[pid] == session) proven = 1
      do {
        grew = 0
        for (pid in parent)
          if (!(pid in ours) && (parent[pid] in ours || (proven && sid[pid] == session))) ours[pid] = grew = 1
      } while (grew)
      for (pid in ours) print pid, group[pid]
    }'
}

wb_has_processes() {
  local found
  found=$(wb_processes) || wb_fail 'cannot list the processes in /proc'
  [[ $found ]]
}

wb_is_alive() {
  # Another machine that shares this directory cannot be looked into, and silence is not death.
  [[ $wb_its_boot == "$wb_boot" ]] || { [[ $wb_its_host && $wb_its_host != "$wb_host" ]] && return; return 1; }
  wb_start_time "$wb_pid" && [[ $wb_started == "$wb_pid_started" ]] && return
  # A listing is not atomic: a process that forks and ends while it is read can hide its child once.
  wb_has_processes || wb_has_processes
}

# Sets wb_state. It starts no process while the claimant lives or once the status is written.
wb_find_state() {
  if ! wb_read_record; then
    if [[ -L $wb_claim ]]; then
      wb_state=never-started
    elif wb_has_processes; then
      wb_state=running
    elif [[ -f $wb_claim ]]; then
      wb_find_state
    elif [[ -e $wb_dir ]]; then
      wb_state=gone
    else
      wb_state=unclaimed
    fi
    return
  fi
  if [[ $wb_code != [0-9]* ]]; then
    wb_state=running
    wb_is_alive && return
    # It may have written its status and ended since the first read.
    wb_read_record
  fi
  if [[ $wb_code == [0-9]* ]]; then
    wb_state=$wb_code
  elif [[ $wb_its_stage && -d $wb_root/.staging/$wb_its_stage && ! -e $wb_dir ]]; then
    wb_state=never-started
  else
    wb_state=gone
  fi
}

# Spares the wrapper's process group, which still has the logs and the exit status to write. Fails if none was left.
wb_signal() {
  local found pid group targets=()
  found=$(wb_processes) || wb_fail 'cannot list the processes in /proc'
  for pid in ${found// /:}; do
    group=${pid#*:}
    [[ $wb_session != 0 && $group == "$wb_session" ]] || targets+=("${pid%:*}")
  done
  ((${#targets[@]})) || return
  kill "-$1" "${targets[@]}" 2>/dev/null
  return 0
}
