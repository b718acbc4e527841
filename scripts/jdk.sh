# shellcheck shell=bash
# Sourced by the launcher and the scripts. Finds a JDK 22 or later, even where the default java is older.

# Prints the feature release of the JDK at $1, or 0 if there is none.
jdk_release() {
  local line
  if [[ -x $1/bin/javac && -r $1/release ]]; then
    while IFS= read -r line || [[ -n $line ]]; do
      if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
        echo "${BASH_REMATCH[1]}"
        return
      fi
    done <"$1/release"
  fi
  echo 0
}

# Prints the home of the java on the PATH. Version managers put a script there, which only running it sees through.
jdk_on_path() {
  local java
  java=$(command -v java) || return 0
  java=$(readlink -f "$java" 2>/dev/null) || true
  if [[ -r ${java%/bin/java}/release ]]; then
    echo "${java%/bin/java}"
  else
    java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p' || true
  fi
}

# Prints the home of the newest JDK in the usual places.
jdk_newest() {
  local home release newest='' newest_release=0
  for home in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /usr/local/*jdk* /opt/*jdk* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /{opt/homebrew,usr/local}/opt/openjdk*/libexec/*/Contents/Home \
    "${HOME:-}"/{.sdkman/candidates/java,.jdks,.asdf/installs/java,.local/share/mise/installs/java}/*; do
    release=$(jdk_release "$home")
    if ((release > newest_release)); then
      newest=$home newest_release=$release
    fi
  done
  echo "$newest"
}

# Sets and exports JAVA_HOME: itself if it will do, else the PATH's JDK, else the newest installed.
use_jdk() {
  local home=${JAVA_HOME:-}
  (($(jdk_release "$home") >= 22)) || home=$(jdk_on_path)
  (($(jdk_release "$home") >= 22)) || home=$(jdk_newest)
  if (($(jdk_release "$home") < 22)); then
    echo "gatun: no JDK 22 or later was found. Install one (a JRE will not do), or set JAVA_HOME to its folder." >&2
    exit 1
  fi
  export JAVA_HOME=$home
}

# Runs Maven in the folder $1 on the JDK that use_jdk found.
maven() (
  if ! command -v mvn >/dev/null; then
    echo "gatun: building needs Maven, and mvn is not on the PATH." >&2
    exit 1
  fi
  cd "$1" || exit
  shift
  # Maven's own libraries use sun.misc.Unsafe, of which JDK 24 and later warn.
  if (($(jdk_release "$JAVA_HOME") >= 24)); then
    export MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED ${MAVEN_OPTS:-}"
  fi
  MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@" </dev/null
)
