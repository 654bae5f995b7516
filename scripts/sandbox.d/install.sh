# shellcheck shell=bash disable=SC2034
# System packages, a JDK, and Hadoop's jars in the cache.

install_packages() {
  ((EUID == 0)) && command -v apt-get >/dev/null ||
    fail "missing packages. On Debian or Ubuntu: sudo apt-get install $*"
  say "installing $*"
  local log=$CACHE/apt.log
  { apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"; } &>"$log" ||
    fail "apt-get could not install $*; see $log"
}

# Each argument is PROGRAM=PACKAGE.
require_programs() {
  local pair missing=()
  for pair in "$@"; do
    command -v "${pair%=*}" >/dev/null || missing+=("${pair#*=}")
  done
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

# Hadoop 3.5 needs Java 17, and 3.4 calls an API that Java 23 turned off.
find_jdk() {
  local javac
  for javac in "${JAVA_HOME:-}/bin/javac" "$(command -v javac)" /usr/lib/jvm/*/bin/javac; do
    [[ -x $javac ]] || continue
    javac=$(readlink -f "$javac")
    if grep -qsE '^JAVA_VERSION="(1[7-9]|2[0-2])[."]' "${javac%/bin/javac}/release"; then
      echo "${javac%/bin/javac}"
      return
    fi
  done
  return 1
}

install_system() {
  find_jdk >/dev/null || install_packages default-jdk-headless
  JDK=$(find_jdk) || fail "no JDK from 17 to 22 was found; install one and set JAVA_HOME"
  require_programs sshd=openssh-server ssh-keygen=openssh-client curl=curl ps=procps
  ! $HTTPS || require_programs openssl=openssl
  ! $KERBEROS || require_programs krb5kdc=krb5-kdc kadmin.local=krb5-admin-server kinit=krb5-user
  RUNTIME=$JDK
  ! needs_java_8 || install_java_8
}

needs_java_8() { [[ $HADOOP_VERSION == 2.* ]]; }

# Debian no longer ships Java 8.
install_java_8() {
  RUNTIME=$CACHE/java8
  [[ ! -x $RUNTIME/bin/java ]] || return 0
  command -v micromamba >/dev/null ||
    fail "Hadoop $HADOOP_VERSION needs Java 8: install micromamba, which fetches it, or link $RUNTIME to a Java 8 home"
  say "fetching Java 8 into $RUNTIME"
  micromamba create --yes --prefix "$RUNTIME" --override-channels --channel conda-forge openjdk=8 &>"$CACHE/java8.log" ||
    fail "micromamba could not fetch Java 8; see $CACHE/java8.log"
}

maven() {
  JAVA_HOME=$JDK mvn --batch-mode --file "$SOURCES/pom.xml" "-Dhadoop.version=$HADOOP_VERSION" "$@" &>>"$CACHE/maven.log"
}

fetch_jar() { maven dependency:copy "-Dartifact=org.apache.hadoop:$1" "-DoutputDirectory=$2"; }

install_hadoop() {
  HADOOP_DIR=$CACHE/hadoop-$HADOOP_VERSION
  [[ ! -d $HADOOP_DIR ]] || return 0
  require_programs mvn=maven
  say "fetching Hadoop $HADOOP_VERSION into $CACHE"
  local partial=$HADOOP_DIR.partial artifact
  rm -rf "$partial"
  # Hadoop's test jars carry site files that would shadow ours.
  maven dependency:copy-dependencies -DexcludeClassifiers=tests "-DoutputDirectory=$partial/lib" ||
    fail "Maven could not fetch Hadoop $HADOOP_VERSION; see $CACHE/maven.log"
  # Some mirrors lack these for some versions. They are only jobs, so the default version's serve as well.
  for artifact in hadoop-mapreduce-examples hadoop-streaming; do
    fetch_jar "$artifact:$HADOOP_VERSION" "$partial" || fetch_jar "$artifact:$DEFAULT_HADOOP_VERSION" "$partial" ||
      fail "Maven could not fetch $artifact; see $CACHE/maven.log"
  done
  mv "$partial" "$HADOOP_DIR"
}

# Compiles sandbox.d/NAME/*.java, once for each state of the sources, and prints the jar's path.
build_jar() {
  local sources=("$SOURCES/$1"/*.java) jar classes
  jar=$HADOOP_DIR/$1-$(cat "${sources[@]}" | sha256sum | cut -c1-12).jar
  if [[ ! -f $jar ]]; then
    classes=$(mktemp -d)
    "$JDK/bin/javac" --release 8 -proc:none -nowarn -Xlint:-options -cp "$HADOOP_DIR/lib/*" -d "$classes" "${sources[@]}"
    "$JDK/bin/jar" --create --file "$jar.partial" -C "$classes" .
    rm -r "$classes"
    mv "$jar.partial" "$jar"
  fi
  echo "$jar"
}

install_job_jars() {
  local jar
  jar=$(build_jar drivers)
  cp "$jar" "$SANDBOX/drivers.jar"
  for jar in "$HADOOP_DIR"/hadoop-mapreduce-examples-*.jar; do cp "$jar" "$SANDBOX/examples.jar"; done
  for jar in "$HADOOP_DIR"/hadoop-streaming-*.jar; do cp "$jar" "$SANDBOX/streaming.jar"; done
}
