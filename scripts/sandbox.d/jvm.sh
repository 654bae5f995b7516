# shellcheck shell=bash disable=SC2034
# Start-up is most of what a small job costs, so every JVM gets quick-start flags and a class-data archive.

OPENED_PACKAGES=(java.io java.lang java.lang.reflect java.math java.net java.text java.util java.util.concurrent
  java.util.zip sun.security.util sun.security.x509)

choose_jvm_options() {
  JARS="$HADOOP_DIR/lib/*"
  JVM_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.net.preferIPv4Stack=true"
  if $KERBEROS; then
    JARS=$(build_jar kerberos):$JARS
    JVM_OPTIONS+=" -Djava.security.krb5.conf=$KRB5_DIR/krb5.conf"
  fi
  ! needs_java_8 || return 0
  # An archive fits one Java build and one class path.
  CLASS_ARCHIVE=$HADOOP_DIR/classes-$({ "$RUNTIME/bin/java" -version 2>&1 && echo "$JARS"; } | sha256sum | cut -c1-12).jsa
  JVM_OPTIONS+=" -Xlog:disable -XX:SharedArchiveFile=$CLASS_ARCHIVE"
  JVM_OPTIONS+=$(printf ' --add-opens=java.base/%s=ALL-UNNAMED' "${OPENED_PACKAGES[@]}")
}

lacks_class_archive() { ! needs_java_8 && [[ ! -f $CLASS_ARCHIVE ]]; }

# Runs one job on the live sandbox, noting the classes that its client, ApplicationMaster and tasks load.
build_class_archive() {
  say "running one job to build a class-data archive (first start only)"
  local lists=$SANDBOX/data/class-lists log=$SANDBOX/logs/class-archive.log
  local record="-XX:DumpLoadedClassList=$lists/%p.list"
  mkdir -p "$lists"
  HADOOP_CONF_DIR='' HADOOP_OPTS=$record timeout 600 "$SANDBOX/bin/with-ticket" \
    "$SANDBOX/bin/hadoop" jar "$SANDBOX/drivers.jar" warpbeam.drivers.Work \
    "-Dyarn.app.mapreduce.am.command-opts=$record" "-Dmapreduce.map.java.opts=$record" \
    "-Dmapreduce.reduce.java.opts=$record" /class-archive &>"$log" || fail "the first job failed; see $log"
  # Each list numbers its classes from 0, so the numbers must go before the lists are joined.
  sed '/ source: /d; s/ id: .*//' "$lists"/*.list | grep -v '^@' | awk '!seen[$0]++' >"$lists/all"
  "$RUNTIME/bin/java" -Xshare:dump -XX:+UseSerialGC "-XX:SharedClassListFile=$lists/all" \
    "-XX:SharedArchiveFile=$CLASS_ARCHIVE.partial" -cp "$JARS" &>>"$log" || fail "Java could not write the archive; see $log"
  mv -f "$CLASS_ARCHIVE.partial" "$CLASS_ARCHIVE"
}
