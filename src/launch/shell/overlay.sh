# The overlay is a Hadoop configuration directory that is the real one plus a few properties.

# An ApplicationMaster asks for containers, and learns of them, only on a heartbeat, so at Hadoop's one a second every
# wave of tasks starts late. This goes before the site's file, whose own value then wins.
wb_quick_heartbeat='<property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>500</value></property>'

# Where Hadoop's own scripts look when HADOOP_CONF_DIR is not set.
wb_default_conf_dir() {
  local command home dir candidates=()
  command=$(PATH=$wb_driver_path type -P "${wb_hadoop:-hadoop}") && command=$(readlink -f "$command")
  for home in "$HADOOP_HOME" "$HADOOP_PREFIX" "${command%/*/*}"; do
    [[ $home && -f $home/conf/hadoop-env.sh ]] && candidates+=("$home/conf")
    [[ $home ]] && candidates+=("$home/etc/hadoop")
  done
  for dir in "${candidates[@]}" /etc/hadoop/conf; do
    [[ -f $dir/core-site.xml ]] && printf %s "$dir" && return
  done
}

# The mapred-site.xml that the overlay's own would hide, which may be further along the class path.
wb_real_site() {
  local dir IFS=:
  set -f
  for dir in "$1" "$YARN_CONF_DIR" $HADOOP_CLASSPATH; do
    [[ $dir && -f $dir/mapred-site.xml ]] && readlink -f "$dir/mapred-site.xml" && return
  done
}

# Builds an overlay of directory $1 as $2 in the staged run directory.
wb_write_overlay() {
  local base=$1 overlay=$wb_stage/$2 link=site-of-$wb_tag.xml site include=''
  [[ $base == /* ]] || base=$PWD/$base
  site=$(wb_real_site "$base")
  mkdir "$overlay" || return
  find "$base/" -mindepth 1 -maxdepth 1 ! -name mapred-site.xml ! -name hadoop-env.sh \
    -exec ln -st "$overlay" {} + || return
  if [[ $site ]]; then
    # By a plain relative name, since Hadoop versions disagree on how a path is escaped in an href.
    ln -s "$site" "$overlay/$link" || return
    include="<xi:include href=\"$link\"/>"
  fi
  printf '%s\n' '<?xml version="1.0" encoding="UTF-8"?>' '<configuration xmlns:xi="http://www.w3.org/2001/XInclude">' \
    "$wb_quick_heartbeat" "$include" "$wb_properties" '</configuration>' >"$overlay/mapred-site.xml" || return
  [[ -f $base/hadoop-env.sh ]] || return 0
  # Many a hadoop-env.sh sets HADOOP_CONF_DIR back to its own directory.
  printf '. %q\nif [ "$HADOOP_CONF_DIR" -ef %q ]; then export HADOOP_CONF_DIR=%q; fi\n' \
    "$base/hadoop-env.sh" "$base" "$wb_dir/$2" >"$overlay/hadoop-env.sh"
}

# Points everything that names a configuration directory at its overlay. With no real directory to build on there is
# none: an overlay of nothing would hide the cluster, and the job would run on this machine.
wb_apply_overlay() {
  [[ $wb_properties ]] || return 0
  local base=${wb_typed_conf_dir:-${HADOOP_CONF_DIR:-$(wb_default_conf_dir)}}
  [[ -z $wb_typed_conf_dir || -d $base ]] || wb_problem="cannot find the configuration directory $base"
  if [[ -d $base ]]; then
    wb_write_overlay "$base" conf || return
    export HADOOP_CONF_DIR=$wb_dir/conf
  fi
  # The yarn command of Hadoop 3 prefers this variable.
  if [[ $YARN_CONF_DIR -ef $base ]]; then
    export YARN_CONF_DIR=$HADOOP_CONF_DIR
  elif [[ -d $YARN_CONF_DIR ]]; then
    wb_write_overlay "$YARN_CONF_DIR" yarn-conf || return
    export YARN_CONF_DIR=$wb_dir/yarn-conf
  fi
}
