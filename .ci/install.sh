# Shared by the scripts beside this file. Each function does nothing if all is there already.

install_debian_packages() {
    if dpkg --status "$@" > /dev/null 2>&1; then
        return
    fi
    local as_root=
    if [ "$(id -u)" != 0 ]; then
        as_root=sudo
    fi
    $as_root apt-get update
    $as_root apt-get install --yes --no-install-recommends "$@"
}

install_rust_target() {
    if [ ! -d "$(rustc --print sysroot)/lib/rustlib/$1" ]; then
        rustup target add "$1"
    fi
}
