# shellcheck shell=bash
# What the scripts share. Sourcing this moves to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Where cargo builds, and where the scripts keep what they make.
target=${CARGO_TARGET_DIR:-$PWD/target}

# An existing rustup installation is often missing from a non-login shell's PATH.
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

fail() {
    echo "error: $*" >&2
    exit 1
}

as_root() {
    if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing. Elsewhere it only names them.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "note: install this system's equivalents of these Debian packages: $*" >&2
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    # One broken repository must not stop what the others can provide.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" ||
        fail "cannot install ${missing[*]}; if this release lacks that LLVM, https://apt.llvm.org has it"
}

# Prints the folder in which LLVM $1 is installed, if it is.
llvm_prefix() {
    local given=LLVM_SYS_${1}1_PREFIX config
    for config in "${!given:+${!given}/bin/llvm-config}" llvm-config "llvm-config-$1" "/usr/lib/llvm-$1/bin/llvm-config" \
        "/usr/lib64/llvm$1/bin/llvm-config" {/opt/homebrew,/usr/local}/opt/llvm{"@$1",}/bin/llvm-config; do
        [[ $("$config" --version 2>/dev/null) == "$1".* ]] && "$config" --prefix && return
    done
    return 1
}

# Prints the major version of LLVM to build against: that in LLVM, or one whose prefix is given, or one
# that is installed, or one that the system's packages offer.
choose_llvm() {
    local majors=(19 20 21 22) major given
    if [[ ${LLVM:-} ]]; then
        [[ " ${majors[*]} " == *" $LLVM "* ]] || fail "LLVM is '$LLVM', and must be one of ${majors[*]}"
        echo "$LLVM" && return
    fi
    for major in "${majors[@]}"; do
        given=LLVM_SYS_${major}1_PREFIX
        [[ ${!given:-} ]] && echo "$major" && return
    done
    for major in "${majors[@]}"; do
        llvm_prefix "$major" >/dev/null && echo "$major" && return
    done
    if command -v apt-get >/dev/null; then
        as_root apt-get update -qq >&2 || true
        for major in "${majors[@]}"; do
            [[ $(apt-cache madison "llvm-$major-dev") ]] && echo "$major" && return
        done
    fi
    fail "LLVM 19, 20, 21 or 22 is needed, with clang; https://apt.llvm.org has it for Debian and Ubuntu"
}

# Installs LLVM, clang and the named programs of LLVM's. It sets llvm to the major version, and with_llvm
# to cargo's flags for it.
set_up_llvm() {
    local prefix
    llvm=$(choose_llvm) || exit
    with_llvm=(--no-default-features --features "llvm$llvm")
    # So that a script shares what it builds with plain cargo.
    [[ $llvm != 19 ]] || with_llvm=(--features default)
    prefix=$(llvm_prefix "$llvm") || prefix=/usr/lib/llvm-$llvm
    if [[ $prefix == /usr/lib/llvm-$llvm ]]; then
        install_packages "clang-$llvm" "llvm-$llvm-dev" "libpolly-$llvm-dev" "${@/%/-$llvm}"
    else
        export "LLVM_SYS_${llvm}1_PREFIX=$prefix"
        # Build scripts and tests link LLVM too, and must find it when they run.
        [[ $prefix == /usr || ${RUSTFLAGS:-} == *"$prefix/lib"* ]] ||
            export RUSTFLAGS="${RUSTFLAGS:-} -Clink-arg=-Wl,-rpath,$prefix/lib"
    fi
}

# Thrust, CUB and libcu++, from NVIDIA's wheel, into a folder where the tool looks for them: the
# machine's if this user may write there. The wheel holds only headers, so any platform's will do.
set_up_cccl() {
    local release=nvidia-cuda-cccl-cu12==12.9.27 folder=/usr/local/share/gpukernel/cccl
    local record=nvidia_cuda_cccl_cu12-${release#*==}.dist-info
    [[ -d $folder/$record || -w /usr/local/share ]] ||
        folder=${XDG_DATA_HOME:-$HOME/.local/share}/gpukernel/cccl
    [[ -d $folder/$record ]] && return
    python3 -m pip --version &>/dev/null || install_packages python3-pip
    echo "Installing $release in $folder" >&2
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --no-deps --no-compile --upgrade \
        --only-binary=:all: --platform manylinux2014_x86_64 --target "$folder" "$release"
}

# Everything needed to build the tool and to run kernels on the CPU, and the named packages.
set_up() {
    command -v cargo >/dev/null || fail "cargo is not on PATH; https://rustup.rs installs Rust"
    set_up_llvm
    install_packages libzstd-dev zlib1g-dev g++ ocl-icd-libopencl1 pocl-opencl-icd "$@"
    set_up_cccl || echo "warning: kernels that include Thrust, CUB or libcu++ will not compile" >&2
}

# What `set_up` installs, and an optimised tool, for those who compile many kernels. It sets TOOL,
# unless that names a tool already.
set_up_tool() {
    set_up
    [[ ${TOOL:-} ]] && return
    cargo build --release --package cargo-gpukernel "${with_llvm[@]}"
    TOOL=$target/release/cargo-gpukernel
}

# Prints the folder into which cargo unpacks a crate.
fetch() {
    local pattern="${CARGO_HOME:-$HOME/.cargo}/registry/src/*/$1-$2"
    compgen -G "$pattern" >/dev/null || (cd / && cargo info --quiet "$1@$2" >/dev/null)
    compgen -G "$pattern" | head -n 1
}

# AMD's and Intel's compilers for their GPUs. Intel's comes in one package with a driver, which is
# only unpacked, so that the machine gains no OpenCL platform.
set_up_gpu_compilers() {
    install_packages rocm-device-libs libigc1 libigdfcl1
    [[ -x $target/ocloc/usr/bin/ocloc ]] && return
    command -v apt-get >/dev/null || return 0
    local scratch
    scratch=$(mktemp -d)
    (cd "$scratch" && { apt-get download -qq intel-opencl-icd ||
        { as_root apt-get update -qq; apt-get download -qq intel-opencl-icd; }; }) ||
        fail "cannot download intel-opencl-icd"
    dpkg-deb --extract "$scratch"/*.deb "$target/ocloc"
    rm -r "$scratch"
}

# What `set_up` installs, and what only the tests need. It sets venv to a Python environment.
set_up_tests() {
    set_up oclgrind libeigen3-dev libcub-dev git make cmake shellcheck python3-venv
    set_up_llvm clangd
    mkdir -p "$target"
    set_up_gpu_compilers
    venv=$target/venv
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    # NVIDIA's assembler needs no GPU, and none of its package's dependencies.
    [[ -x $target/ptxas/nvidia/cu13/bin/ptxas ]] ||
        "$venv/bin/pip" install --quiet --no-deps --upgrade --target "$target/ptxas" nvidia-cuda-nvcc==13.0.88
}
