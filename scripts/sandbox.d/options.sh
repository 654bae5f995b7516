# shellcheck shell=bash disable=SC2034

DEFAULT_HADOOP_VERSION=3.4.2
HADOOP_VERSION=$DEFAULT_HADOOP_VERSION
CONTAINERS=24
SCHEDULER=capacity
QUEUES=single
HA=false
HTTPS=false
KERBEROS=false
TICKET_SECONDS=36000
CONTAINER_MB=512
SANDBOX_USER=$(id -un)

parse_options() {
  while (($#)); do
    case $1 in
      --ha) HA=true ;;
      --https) HTTPS=true ;;
      --kerberos) KERBEROS=true ;;
      --*=*) set_option "${1%%=*}" "${1#*=}" ;;
      *) set_option "$1" "${2:-}" && shift ;;
    esac
    shift
  done
}

set_option() {
  case $1 in
    --hadoop) require_one_of "$@" 2.10.2 3.3.6 3.4.2 3.5.0 && HADOOP_VERSION=$2 ;;
    --containers) require_whole_number "$@" 2 1000 && CONTAINERS=$2 ;;
    --scheduler) require_one_of "$@" capacity fair && SCHEDULER=$2 ;;
    --queues) require_one_of "$@" single nested && QUEUES=$2 ;;
    --ticket-seconds) require_whole_number "$@" 10 86400 && TICKET_SECONDS=$2 KERBEROS=true ;;
    *) refuse "unknown option '$1'; see scripts/sandbox --help" ;;
  esac
}

require_one_of() {
  local what=$1 value=$2 choice
  shift 2
  for choice in "$@"; do [[ $value != "$choice" ]] || return 0; done
  refuse "$what takes one of: $*; not '$value'"
}

require_whole_number() {
  local option=$1 value=$2 least=$3 most=$4
  if [[ ! $value =~ ^[1-9][0-9]{0,8}$ ]] || ((value < least || value > most)); then
    refuse "$option takes a whole number from $least to $most, not '$value'"
  fi
}

expect_no_arguments() { (($# == 0)) || refuse "unexpected argument '$1'; see scripts/sandbox --help"; }

# One spelling for each set of options, so that two sets can be compared as text.
canonical_options() {
  local text="--hadoop $HADOOP_VERSION --containers $CONTAINERS"
  [[ $SCHEDULER == capacity ]] || text+=" --scheduler $SCHEDULER"
  [[ $QUEUES == single ]] || text+=" --queues $QUEUES"
  ! $HA || text+=" --ha"
  ! $HTTPS || text+=" --https"
  ! $KERBEROS || text+=" --kerberos --ticket-seconds $TICKET_SECONDS"
  echo "$text"
}
