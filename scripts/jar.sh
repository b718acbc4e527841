# shellcheck shell=bash
# Sourced by the launcher and scripts/bench, after jdk.sh. Keeps a runnable jar in step with its sources.

# Prints a checksum of the names and contents of all that a build reads, so a deleted source counts and a copy does not.
fingerprint() (
  cd "$1" || exit
  shift
  inputs=(pom.xml)
  for module; do
    for input in "$module/pom.xml" "$module/src/main" "$module/src/generated"; do
      if [[ -e $input ]]; then inputs+=("$input"); fi
    done
  done
  find "${inputs[@]}" -type f -exec cksum {} + | LC_ALL=C sort | cksum
)

# Waits for an exclusive lock on file descriptor 9. The system drops it when its holder dies. macOS has no flock(1).
lock() {
  if command -v flock >/dev/null; then
    flock 9
  else
    perl -MFcntl=:flock -e 'open my $file, ">&=", 9 or die "$!\n"; flock $file, LOCK_EX or die "$!\n"'
  fi
}

# Whether the jar $1 was built from sources with the fingerprint $2.
is_current() {
  [[ -f $1 && -f $1.sources && $(<"$1.sources") == "$2" ]]
}

# ready_jar ROOT MODULE NAME sets $jar to NAME.jar of MODULE, and builds it first if it is missing or stale.
ready_jar() {
  local root=$1 module=$2 name=$3.jar sources
  if [[ ! -f $root/pom.xml ]]; then
    jar=$root/$name
    [[ -f $jar ]] && return
    echo "gatun: $root holds neither $name nor the sources to build it from." >&2
    exit 1
  fi

  jar=$root/.gatun/$name
  sources=$(fingerprint "$root" bindings jit native runtime kernels sim/rtl sim/pauli jmh-support "$module")
  is_current "$jar" "$sources" && return

  if ! command -v mvn >/dev/null; then
    if [[ ! -f $jar || $root/$module/target/$name -nt $jar ]]; then jar=$root/$module/target/$name; fi
    if [[ ! -f $jar ]]; then
      echo "gatun: $name is not built yet, and building needs Maven: mvn is not on the PATH." >&2
      exit 1
    fi
    echo "gatun: there is no Maven, so $jar runs as it is, though the sources may have changed." >&2
    return
  fi

  mkdir -p "$root/.gatun"
  {
    lock
    sources=$(fingerprint "$root" bindings jit native runtime kernels sim/rtl sim/pauli jmh-support "$module")
    if ! is_current "$jar" "$sources"; then
      echo "gatun: building $name; the first build also downloads its libraries." >&2
      if ! MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" maven "$root" --quiet --projects "$module" --also-make \
        -Dmaven.test.skip -Dgatun.quick -Dgatun.buildFolder=target/launcher package >&2 9>&-; then
        echo "gatun: the build failed." >&2
        exit 1
      fi
      # A rename, so that a program which is running keeps the jar that it opened.
      rm -f "$jar.sources"
      cp "$root/$module/target/launcher/$name" "$jar.new"
      mv -f "$jar.new" "$jar"
      echo "$sources" >"$jar.sources"
    fi
  } 9>"$root/.gatun/lock"
}
