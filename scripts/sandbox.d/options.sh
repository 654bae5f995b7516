# shellcheck shell=bash disable=SC2034

CONTAINERS=24
HADOOP_VERSION=3.4.2
SCHEDULER=capacity
CONTAINER_MB=512
SANDBOX_USER=$(id -un)

parse_options() {
  while (($#)); do
    case $1 in
      --containers) CONTAINERS=$(whole_number "$1" "${2:-}" 2 1000) || exit ;;
      *) refuse "unknown option '$1'; see scripts/sandbox --help" ;;
    esac
    shift 2
  done
}

whole_number() {
  local option=$1 value=$2 least=$3 most=$4
  [[ $value =~ ^[1-9][0-9]{0,8}$ ]] && ((value >= least && value <= most)) ||
    refuse "$option takes a whole number from $least to $most, not '$value'"
  echo "$value"
}

expect_no_arguments() { (($# == 0)) || refuse "unexpected argument '$1'; see scripts/sandbox --help"; }

# One spelling for each set of options, so that two sets can be compared as text.
canonical_options() { echo "--hadoop $HADOOP_VERSION --containers $CONTAINERS"; }
