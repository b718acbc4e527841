# Sourced by the scripts that install outside tools for the tests. Nothing is put outside this folder.
tools=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/gatun-ci

# install_tool NAME FILE PACKAGE... puts conda-forge packages in $tools/NAME, unless a whole installation with FILE is there.
install_tool() {
  local folder=$tools/$1 attempt
  [[ -e $folder/$2 && ! -e $folder.partial ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "${0##*/}: ${*:3} must be installed from conda-forge, which needs micromamba on the PATH" >&2
    exit 1
  fi
  echo "${0##*/}: installing ${*:3}" >&2
  mkdir -p "$tools"
  touch "$folder.partial"
  for attempt in 1 2 3; do
    rm -rf "$folder"
    if micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "${@:3}" >&2 </dev/null; then
      rm "$folder.partial"
      return
    fi
    echo "${0##*/}: attempt $attempt to install ${*:3} failed" >&2
  done
  exit 1
}

# private_apt FOLDER ARGUMENT... runs apt-get in a folder that also holds its lists, so it needs no root.
private_apt() (
  cd "$1" || exit
  mkdir -p lists/partial cache
  local apt=(apt-get -qq -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1/cache" -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3)
  shift
  while [[ $1 == -o ]]; do apt+=("$1" "$2"); shift 2; done
  # Another source that cannot be reached does not matter.
  "${apt[@]}" update || true
  "${apt[@]}" "$@"
)
