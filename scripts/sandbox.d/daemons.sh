# shellcheck shell=bash
# What each daemon runs, and how to tell that it is ready.

READY_TIMEOUT_SECONDS=300

resource_managers() {
  echo resourcemanager
  ! $HA || echo resourcemanager2
}

# Those that Hadoop's own daemons need to find running.
supporting_daemons() {
  echo sshd
  ! $KERBEROS || echo kdc
  ! $HA || echo zookeeper
}

daemons() {
  supporting_daemons
  resource_managers
  printf '%s\n' namenode datanode nodemanager jobhistory
}

start_java() {
  local name=$1 environment=()
  shift
  [[ $name != resourcemanager2 ]] || environment=(MANAGER_ID=rm2)
  # shellcheck disable=SC2086
  spawn_daemon "$name" "${environment[@]}" "$RUNTIME/bin/java" $JVM_OPTIONS -Xmx1g "-Dhadoop.log.dir=$SANDBOX/logs" \
    -cp "$JARS:$SANDBOX/conf:$SANDBOX/data/pages" "$@"
}

start_daemon() {
  case $1 in
    sshd)
      ((EUID != 0)) || mkdir -p /run/sshd
      spawn_daemon "$1" "$(command -v sshd)" -D -e -f "$SANDBOX/ssh/sshd_config"
      ;;
    kdc) spawn_daemon "$1" "${KDC_ENVIRONMENT[@]}" "$(command -v krb5kdc)" -n ;;
    zookeeper) start_java "$1" org.apache.zookeeper.server.ZooKeeperServerMain "$SANDBOX/data/zoo.cfg" ;;
    namenode) start_java "$1" org.apache.hadoop.hdfs.server.namenode.NameNode ;;
    datanode) start_java "$1" org.apache.hadoop.hdfs.server.datanode.DataNode ;;
    resourcemanager*) start_java "$1" org.apache.hadoop.yarn.server.resourcemanager.ResourceManager ;;
    nodemanager) start_java "$1" org.apache.hadoop.yarn.server.nodemanager.NodeManager ;;
    jobhistory) start_java "$1" org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer ;;
  esac
}

format_hdfs() {
  HADOOP_CONF_DIR='' logged "$SANDBOX/bin/hadoop" org.apache.hadoop.hdfs.server.namenode.NameNode -format -force
}

web_url() {
  local scheme=http
  local -A port_of=([resourcemanager]=RM1_WEB [resourcemanager2]=RM2_WEB [jobhistory]=JOBHISTORY_WEB)
  ! $HTTPS || scheme=https
  echo "$scheme://127.0.0.1:${PORTS[${port_of[$1]}]}"
}

replies_with() { [[ $("$SANDBOX/bin/rest" "$(web_url "$1")$2" 2>/dev/null) =~ $3 ]]; }

active_manager() {
  local name
  for name in $(resource_managers); do
    replies_with "$name" /ws/v1/cluster/info '"haState": *"ACTIVE"' && echo "$name" && return
  done
}

is_ready() {
  local active
  case $1 in
    sshd) is_listening "${PORTS[SSH]}" ;;
    kdc | zookeeper | namenode) is_listening "${PORTS[${1^^}]}" ;;
    datanode) grep -q 'Successfully sent block report' "$SANDBOX/logs/datanode.log" ;;
    resourcemanager*) replies_with "$1" /ws/v1/cluster/info '"state": *"STARTED"' ;;
    nodemanager) active=$(active_manager) && replies_with "$active" /ws/v1/cluster/metrics '"totalMB": *[1-9]' ;;
    jobhistory) is_listening "${PORTS[JOBHISTORY]}" && replies_with "$1" /ws/v1/history/info startedOn ;;
  esac
}

require_running() {
  local log=$SANDBOX/logs/$1.log
  is_running "$1" || fail "$1 exited. The end of $log:"$'\n'"$(tail -n 15 "$log")"
}

await_daemon() {
  local deadline=$((SECONDS + READY_TIMEOUT_SECONDS))
  until is_ready "$1"; do
    require_running "$1"
    ((SECONDS < deadline)) || fail "$1 was not ready within $READY_TIMEOUT_SECONDS s; see $SANDBOX/logs/$1.log"
    sleep 0.3
  done
}

start_all_daemons() {
  local name
  for name in $(supporting_daemons); do start_daemon "$name"; done
  for name in $(supporting_daemons); do await_daemon "$name"; done
  for name in $(resource_managers); do start_daemon "$name"; done
  format_hdfs
  for name in namenode datanode nodemanager; do start_daemon "$name"; done
  # JobHistory sleeps for 10 s if its first call to HDFS fails.
  await_daemon namenode
  start_daemon jobhistory
  for name in $(daemons); do await_daemon "$name"; done
}
