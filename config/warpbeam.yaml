# yaml-language-server: $schema=./warpbeam.schema.json
#
# Copy this file to ~/.config/warpbeam/ or /etc/warpbeam/, then run `warpbeam check` and `warpbeam doctor`.
# Every key is optional. On an edge node with HADOOP_CONF_DIR set, an empty file is enough.
# Relative paths start at this file. docs/configuration.md lists every key and its default.

# state_dir: /var/lib/warpbeam

# Batch files, or directories of them. The agent runs those that have a schedule.
# batches: [batches]

hadoop:
  # The servers' addresses are read from the *-site.xml files here...
  # conf_dir: /etc/hadoop/conf
  # ...or you can give them.
  # resource_managers: [http://rm1.example.com:8088, http://rm2.example.com:8088]
  # job_history: http://history.example.com:19888
  # queue: etl
  # ca_file: /etc/pki/hadoop-ca.pem
  # kerberos:
  #   principal: etl@EXAMPLE.COM
  #   keytab: /etc/security/keytabs/etl.keytab
  timeout: 30s

launch:
  # Drivers alive at once. Each is a JVM on the edge node.
  max_running: 16
  # These paths are on the edge node. No login profile is read there, so name what jobs need.
  # hadoop: /opt/hadoop/bin/hadoop
  # conf_dir: /etc/hadoop/conf
  # env:
  #   JAVA_HOME: /usr/lib/jvm/java-11
  #
  # Leave ssh out when warpbeam itself runs on the edge node.
  # ssh:
  #   hosts: [edge1.example.com, edge2.example.com]
  #   user: etl
  #   key_file: ~/.ssh/id_ed25519

# For each setting, the first matching policy that has it wins. A batch file's own settings beat them all.
# policies:
#   - match: { batch: nightly, job: 'rollup-*' }
#     reduces: auto # only for jobs whose answer does not depend on the reducer count
#     max_reduces: 200
#   - match: { batch: 'adhoc-*' }
#     order: fifo
#     timeout: 2h

# notify:
#   - on: [failed, lost, not-started]
#     command: /usr/local/bin/page-the-operator
#   - on: finished
#     webhook: https://chat.example.com/hooks/etl

web:
  enabled: true
  port: 8642

retention:
  logs: 30d
  history: 400d
