# These files are sent to a bash (4.2 or later) on the edge node. Names start with wb_ because the operator's env file
# is sourced into the same shell.

# Answers with: mark, output, mark, errors, mark, exit status, mark and a dot. What a profile prints falls outside.
wb_call() {
  local wb_errors wb_status
  printf %s "$1"
  {
    wb_errors=$(eval "$2" 2>&1 >&3 3>&- </dev/null)
    wb_status=$?
  } 3>&1
  printf %s "$1" "$wb_errors" "$1" "$wb_status" "$1."
}

wb_fail() {
  printf '%s\n' "$1" >&2
  exit "${2:-1}"
}

# Sets wb_path. A relative path starts at the user's home.
wb_resolve() {
  case $1 in
    /*) wb_path=$1 ;;
    \~) wb_path=~ ;;
    *) wb_path=~/${1#\~/} ;;
  esac
}

wb_use_root() {
  wb_resolve "$1"
  wb_root=$wb_path
  { read -r wb_boot </proc/sys/kernel/random/boot_id && read -r wb_host </proc/sys/kernel/hostname; } ||
    wb_fail 'cannot read /proc; the edge node must run Linux'
}

wb_make_root() {
  [[ -d $wb_root/.claims && -d $wb_root/.staging ]] || (umask 077 && mkdir -p "$wb_root"/.{claims,staging}) ||
    wb_fail "cannot create $wb_root; free some space or set launch.run_dir"
  [[ -O $wb_root && -O $wb_root/.claims && -O $wb_root/.staging ]] ||
    wb_fail "$wb_root belongs to another user; set launch.run_dir to a directory of the launch user"
}
