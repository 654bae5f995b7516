# shellcheck shell=bash disable=SC2034
# Fills .sandbox from the templates.

# Prints a template with each @NAME@ replaced by that variable, and each @PORT_NAME@ by that port.
render() {
  local text name value
  text=$(<"$1")
  while [[ $text =~ @([A-Z][A-Z0-9_]+)@ ]]; do
    name=${BASH_REMATCH[1]}
    if [[ $name == PORT_* ]]; then value=${PORTS[${name#PORT_}]}; else value=${!name}; fi
    text=${text//"@$name@"/"$value"}
  done
  printf '%s\n' "$text"
}

conf_layers() {
  echo base "$SCHEDULER" "$SCHEDULER-$QUEUES"
  if $HA; then echo ha; else echo one-manager; fi
  ! $HTTPS || echo https
  ! $KERBEROS || echo kerberos
}

# Each layer is a folder of templates. Site files of the same name are joined into one.
write_hadoop_conf() {
  local layer template target joined
  local POOL_MB=$((CONTAINERS * CONTAINER_MB)) JARS_WITH_COMMAS=${JARS//:/,} WEBAPP=webapp
  ! $HTTPS || WEBAPP=webapp.https
  for layer in $(conf_layers); do
    for template in "$SOURCES/conf/$layer"/*; do
      target=$SANDBOX/conf/${template##*/}
      if [[ -f $target ]]; then
        joined=$(sed '$d' "$target" && render "$template" | sed 1d)
        printf '%s\n' "$joined" >"$target"
      else
        render "$template" >"$target"
      fi
    done
  done
}

write_commands() {
  local template
  for template in "$SOURCES"/bin/*; do
    render "$template" >"$SANDBOX/bin/${template##*/}"
  done
  chmod +x "$SANDBOX"/bin/*
}

write_ssh_files() {
  local ssh=$SANDBOX/ssh key SSH_ENVIRONMENT=$OWNER_MARK
  ! $KERBEROS || SSH_ENVIRONMENT+=" KRB5_CONFIG=$KRB5_DIR/krb5.conf"
  for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -C warpbeam-sandbox -f "$ssh/$key"; done
  echo "[127.0.0.1]:${PORTS[SSH]} $(cut -d' ' -f1,2 "$ssh/host_key.pub")" >"$ssh/known_hosts"
  render "$SOURCES/sshd_config" >"$ssh/sshd_config"
}

write_warpbeam_config() {
  local ca='' login=''
  ! $HTTPS || ca=$'\n'"  ca_file: $SANDBOX/tls/ca.pem"
  ! $KERBEROS || login=$'\n'"  kerberos: { principal: '$USER_PRINCIPAL', keytab: $KRB5_DIR/user.keytab }"
  cat <<YAML
state_dir: $SANDBOX/state
hadoop:
  conf_dir: $SANDBOX/conf$ca$login
launch:$login
  hadoop: $SANDBOX/bin/hadoop
  conf_dir: $SANDBOX/conf
  run_dir: $SANDBOX/runs
  ssh:
    hosts: ['127.0.0.1:${PORTS[SSH]}']
    user: '$SANDBOX_USER'
    key_file: $SANDBOX/ssh/user_key
    known_hosts: $SANDBOX/ssh/known_hosts
YAML
}

# For test/support/sandbox.ts and scripts/record-fixtures.
write_description() {
  local managers
  managers=\"$(web_url resourcemanager)\"
  ! $HA || managers+=", \"$(web_url resourcemanager2)\""
  cat <<JSON
{
  "hadoopVersion": "$HADOOP_VERSION",
  "containers": $CONTAINERS,
  "scheduler": "$SCHEDULER",
  "queues": "$QUEUES",
  "ha": $HA,
  "https": $HTTPS,
  "kerberos": $KERBEROS,
  "ticketSeconds": $TICKET_SECONDS,
  "resourceManagers": [$managers],
  "jobHistory": "$(web_url jobhistory)"
}
JSON
}

write_fresh_state() {
  (
    cd "$SANDBOX" || exit
    rm -rf bin conf data logs pids ssh tls kerberos runs state {drivers,examples,streaming}.jar
    mkdir bin conf data logs pids
    mkdir -m 700 ssh
    # HDFS will not start without its web pages, which are not in its jar. Empty folders do.
    mkdir -p data/pages/webapps/{hdfs,datanode,static}
  )
  install_job_jars
  write_hadoop_conf
  write_commands
  write_ssh_files
  ! $HA || render "$SOURCES/zoo.cfg" >"$SANDBOX/data/zoo.cfg"
  ! $HTTPS || write_certificates
  ! $KERBEROS || write_realm
  write_warpbeam_config >"$SANDBOX/warpbeam.yaml"
  write_description >"$SANDBOX/sandbox.json"
}
