# shellcheck shell=bash

say() { echo "sandbox: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

refuse() {
  say "$@"
  exit 2
}

usage() {
  cat <<'TEXT'
Usage: scripts/sandbox up [OPTION...]   start; with other options than before, start afresh
       scripts/sandbox down             end every process of the sandbox
       scripts/sandbox status           exit 0 if every daemon runs
       scripts/sandbox stop | start | restart  resourcemanager | resourcemanager2 | jobhistory | sshd | kdc
       scripts/sandbox failover         kill the active ResourceManager and bring it back as the standby

Options of up, in any combination:
  --containers N        containers of 512 MB (24)
  --hadoop VERSION      2.10.2, 3.3.6, 3.4.2 (the default) or 3.5.0
  --scheduler fair      instead of the Capacity Scheduler
  --queues nested       adds root.batch.etl and root.batch.reports, with user limits
  --ha                  two ResourceManagers and ZooKeeper
  --https               REST over HTTPS, with a private CA
  --kerberos            SPNEGO and Kerberos RPC, with a private KDC
  --ticket-seconds N    --kerberos, with this lifetime of the user's tickets (36000)
TEXT
}
