# shellcheck shell=bash
# What each daemon runs, and how to tell that it is ready.

READY_TIMEOUT_SECONDS=300

daemons() { echo sshd namenode datanode resourcemanager nodemanager jobhistory; }

start_java() {
  local name=$1
  shift
  # shellcheck disable=SC2086
  spawn_daemon "$name" "$RUNTIME/bin/java" $JVM_OPTIONS -Xmx1g "-Dhadoop.log.dir=$SANDBOX/logs" \
    -cp "$JARS:$SANDBOX/conf:$SANDBOX/data/pages" "$@"
}

start_daemon() {
  case $1 in
    sshd)
      ((EUID != 0)) || mkdir -p /run/sshd
      spawn_daemon sshd "$(PATH=$PATH:/usr/sbin command -v sshd)" -D -e -f "$SANDBOX/ssh/sshd_config"
      ;;
    namenode) start_java "$1" org.apache.hadoop.hdfs.server.namenode.NameNode ;;
    datanode) start_java "$1" org.apache.hadoop.hdfs.server.datanode.DataNode ;;
    resourcemanager) start_java "$1" org.apache.hadoop.yarn.server.resourcemanager.ResourceManager ;;
    nodemanager) start_java "$1" org.apache.hadoop.yarn.server.nodemanager.NodeManager ;;
    jobhistory) start_java "$1" org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer ;;
  esac
}

format_hdfs() {
  HADOOP_CONF_DIR='' "$SANDBOX/bin/hadoop" org.apache.hadoop.hdfs.server.namenode.NameNode -format -force \
    &>"$SANDBOX/logs/format.log" || fail "HDFS could not be formatted; see $SANDBOX/logs/format.log"
}

web_url() { echo "http://127.0.0.1:${PORTS[$1]}"; }

rest() { "$SANDBOX/bin/rest" "$(web_url "$1")$2" 2>/dev/null; }

is_ready() {
  case $1 in
    sshd) is_listening "${PORTS[SSH]}" ;;
    namenode) is_listening "${PORTS[NAMENODE]}" ;;
    datanode) grep -q 'Successfully sent block report' "$SANDBOX/logs/datanode.log" ;;
    resourcemanager) [[ $(rest RM1_WEB /ws/v1/cluster/info) == *'"state":"STARTED"'* ]] ;;
    nodemanager) [[ $(rest RM1_WEB /ws/v1/cluster/metrics) == *"\"totalMB\":$((CONTAINERS * CONTAINER_MB))"* ]] ;;
    jobhistory) is_listening "${PORTS[JOBHISTORY]}" && rest JOBHISTORY_WEB /ws/v1/history/info >/dev/null ;;
  esac
}

await_daemon() {
  local name=$1 deadline=$((SECONDS + READY_TIMEOUT_SECONDS)) log=$SANDBOX/logs/$1.log
  until is_ready "$name"; do
    is_running "$name" || fail "$name exited. The end of $log:"$'\n'"$(tail -n 15 "$log")"
    ((SECONDS < deadline)) || fail "$name was not ready within $READY_TIMEOUT_SECONDS s; see $log"
    sleep 0.3
  done
}

start_all_daemons() {
  local name
  start_daemon sshd
  start_daemon resourcemanager
  format_hdfs
  for name in namenode datanode nodemanager; do start_daemon "$name"; done
  # JobHistory sleeps for 10 s if its first call to HDFS fails.
  await_daemon namenode
  start_daemon jobhistory
  for name in $(daemons); do await_daemon "$name"; done
}
