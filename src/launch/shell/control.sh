# What the agent asks about attempts that may have been launched.

wb_inspect() {
  local tag
  for tag; do
    wb_use_tag "$tag"
    wb_find_state
    echo "$tag" "$wb_state" "${wb_logged[@]}"
  done
}

wb_stop() {
  local round
  wb_use_tag "$1"
  wb_make_root
  wb_find_state
  if [[ $wb_state == unclaimed ]]; then
    ln -sT never-started "$wb_claim" || [[ -f $wb_claim || -L $wb_claim ]] || wb_fail "cannot write in $wb_root"
  fi
  # A driver that is not yet there to be signalled finds this note.
  : 2>/dev/null >"$wb_claim.stop"
  wb_read_record
  wb_signal "$2"
  if [[ $2 == KILL ]]; then
    for round in 1 2 3; do wb_signal KILL || break; done
  fi
  return 0
}

# Prints where the bytes start, on a line, and then the bytes.
wb_read_log() {
  local file=$wb_root/$1/$2 start=$3 size=0
  [[ ! -f $file ]] || size=$(stat -c %s "$file") || exit
  ((start >= 0)) || start=$((size + start > 0 ? size + start : 0))
  echo "$start"
  ((start >= size)) || tail -c "+$((start + 1))" "$file" | head -c "$4"
}

# Claims outlast their run directories by a month, so that a stray launch still finds the tag taken.
wb_remove() {
  local tag old
  [[ -d $wb_root/.claims ]] || return 0
  for tag; do
    wb_use_tag "$tag"
    wb_find_state
    [[ $wb_state == running ]] || rm -rf "$wb_dir" "$wb_root/.staging/$tag".* || exit
  done
  find "$wb_root"/.{claims,staging} -mindepth 1 -maxdepth 1 -mtime +30 -print0 | while IFS= read -rd '' old; do
    [[ -e $wb_root/${old##*/} ]] || rm -rf "$old"
  done
}
