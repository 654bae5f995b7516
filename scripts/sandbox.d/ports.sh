# shellcheck shell=bash
# Away from Hadoop's usual ports, so that a real installation can run beside the sandbox, and below every ephemeral range.

declare -A PORTS=(
  [SSH]=14022
  [NAMENODE]=14900 [NAMENODE_WEB]=14870 [DATANODE]=14866 [DATANODE_WEB]=14864 [DATANODE_IPC]=14867
  [RM1_SCHEDULER]=14030 [RM1_TRACKER]=14031 [RM1]=14032 [RM1_ADMIN]=14033 [RM1_WEB]=14088
  [RM2_SCHEDULER]=14130 [RM2_TRACKER]=14131 [RM2]=14132 [RM2_ADMIN]=14133 [RM2_WEB]=14188
  [ZOOKEEPER]=14181 [KDC]=14750
  [NODEMANAGER]=14041 [LOCALIZER]=14040 [NODEMANAGER_WEB]=14042 [SHUFFLE]=14562
  [JOBHISTORY]=14020 [JOBHISTORY_ADMIN]=14023 [JOBHISTORY_WEB]=14888
)

is_listening() {
  grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " /proc/net/tcp /proc/net/tcp6
}

require_free_ports() {
  local port
  for port in "${PORTS[@]}"; do
    ! is_listening "$port" ||
      fail "port $port is taken. If another checkout's sandbox is up, run 'scripts/sandbox down' there;" \
        "otherwise 'ss -ltnp sport = :$port' names the process"
  done
}
