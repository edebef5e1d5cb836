# shellcheck shell=bash
# Sourced by the other scripts. Everything here writes to standard error only.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export INITBENCH=${INITBENCH_PROGRAM:-$root/build/initbench}
# Other people's measurements and traffic, which are never committed. What needs them skips without them.
export INITBENCH_DATA=${INITBENCH_DATA:-$root/../shared/data}

build_packages=(g++ cmake ninja-build libboost-dev libcli11-dev libfmt-dev libhowardhinnant-date-dev
  libicu-dev libnlopt-dev libpugixml-dev libsimdjson-dev libxxhash-dev nlohmann-json3-dev zlib1g-dev)

say() { echo "$*" >&2; }

fail() {
  say "$*"
  exit 2
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

need_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  # One unreachable source must not stop an install from the others.
  "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Installs the build's packages and any others given, unless apt is absent or a conda environment has them.
# shellcheck disable=SC2120
need_build_packages() {
  if has_apt && [[ ! -e ${CONDA_PREFIX:-/nonexistent}/include/nlopt.h ]]; then
    need_packages "${build_packages[@]}" "$@"
  fi
}

# configure FOLDER [CMAKE OPTIONS...]
configure() {
  local folder=$1 log generator=()
  shift
  # A folder that plain CMake has set up keeps its generator.
  if [[ ! -e $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
  if ! log=$(cmake -S "$root" -B "$folder" "${generator[@]}" "$@" 2>&1); then
    say "$log"
    say "The build needs these, by their names in Debian: ${build_packages[*]}"
    fail "Or take them from conda-forge: micromamba create -f scripts/environment.yml, then activate initbench"
  fi
}

# compile FOLDER TARGET...
compile() {
  local folder=$1
  shift
  cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$@" </dev/null 2>&1 |
    { grep --line-buffered -v -e 'no work to do' -e 'Re-checking globbed' -e 'Built target' || true; } >&2
}

# Brings build/initbench up to date, with all that `cmake --install build` needs.
build_program() {
  need_build_packages
  if [[ ! -e $INITBENCH ]] || ! grep -qs 'CMAKE_BUILD_TYPE:STRING=Release' "$root/build/CMakeCache.txt"; then
    say "Building initbench; the first time takes about two minutes."
    configure "$root/build" -DCMAKE_BUILD_TYPE=Release
  fi
  compile "$root/build" all || fail "The build failed."
}

# conda_environment NAME PACKAGE...: prints the folder of an environment that has just those packages.
conda_environment() {
  local folder=${INITBENCH_ENVIRONMENTS:-$root/build/environments}/$1 tool
  shift
  if [[ $(cat "$folder/asked-for" 2>/dev/null) != "$*" ]]; then
    # Only what a conda tool has made is ever removed.
    if [[ -e $folder/conda-meta ]]; then rm -rf "$folder"; fi
    tool=$(command -v micromamba mamba conda | head -n 1) || true
    [[ -n $tool ]] || fail "This needs micromamba, mamba or conda, to install from conda-forge: $*"
    say "Installing from conda-forge into $folder: $*"
    "$tool" create -y -q -p "$folder" -c conda-forge "$@" >&2 </dev/null || exit 2
    echo "$*" >"$folder/asked-for"
  fi
  echo "$folder"
}

# Sets $beam_python to a Python that has Beam. conda-forge's protobuf crashes unless it is told to be pure Python.
use_beam() {
  # shellcheck disable=SC2034
  beam_python=$(conda_environment beam apache-beam=2.60 python=3.11)/bin/python
  export PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python PYTHONDONTWRITEBYTECODE=1
}

# use_jvm_runner NAME PACKAGE...: puts the Python and the Java of such an environment on the path.
use_jvm_runner() {
  local environment
  environment=$(conda_environment "$@" openjdk=17 python=3.11)
  export JAVA_HOME=$environment/lib/jvm PATH=$environment/bin:$PATH PYTHONDONTWRITEBYTECODE=1
}

use_spark() {
  use_jvm_runner spark pyspark=4.1 pandas pyarrow
  export SPARK_LOCAL_IP=127.0.0.1 PYSPARK_PYTHON=python
}

use_flink() {
  use_jvm_runner flink apache-flink=2.1
  export PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python
}

# Sets $scratch to a folder that goes when the script ends.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}
