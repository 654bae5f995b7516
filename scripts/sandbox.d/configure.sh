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

conf_layers() { echo base "$SCHEDULER"; }

# Each layer is a folder of templates. Site files of the same name are joined into one.
write_hadoop_conf() {
  local layer template target joined
  POOL_MB=$((CONTAINERS * CONTAINER_MB))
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
  local ssh=$SANDBOX/ssh key
  for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -C warpbeam-sandbox -f "$ssh/$key"; done
  echo "[127.0.0.1]:${PORTS[SSH]} $(cut -d' ' -f1,2 "$ssh/host_key.pub")" >"$ssh/known_hosts"
  render "$SOURCES/sshd_config" >"$ssh/sshd_config"
}

write_warpbeam_config() {
  cat <<YAML
state_dir: $SANDBOX/state
hadoop:
  conf_dir: $SANDBOX/conf
launch:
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

# What test/support/sandbox.ts reads.
write_description() {
  cat <<JSON
{
  "hadoopVersion": "$HADOOP_VERSION",
  "containers": $CONTAINERS,
  "scheduler": "$SCHEDULER",
  "resourceManagers": ["$(web_url RM1_WEB)"],
  "jobHistory": "$(web_url JOBHISTORY_WEB)"
}
JSON
}

write_fresh_state() {
  (
    cd "$SANDBOX" || exit
    rm -rf bin conf data logs pids ssh runs state {drivers,examples,streaming}.jar
    mkdir bin conf data logs pids
    mkdir -m 700 ssh
    # HDFS will not start without its web pages, which are not in its jar. Empty folders do.
    mkdir -p data/pages/webapps/{hdfs,datanode,static}
  )
  install_job_jars
  write_hadoop_conf
  write_commands
  write_ssh_files
  write_warpbeam_config >"$SANDBOX/warpbeam.yaml"
  write_description >"$SANDBOX/sandbox.json"
}
