#!/usr/bin/env bash
# Installs the dice tray from this clone as a service, on 64-bit Raspberry Pi OS (Bookworm or Trixie).
# Run it again to upgrade: the games and the settings are kept.
set -euo pipefail

HERE=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
ROOT=${DESTDIR:-} # the tests install into a scratch folder
PROGRAM=$ROOT/opt/dicetray
SETTINGS=$ROOT/etc/dicetray/settings.toml
UNITS=$ROOT/etc/systemd/system
CONNECTION=$ROOT/etc/NetworkManager/system-connections/dicetray-hotspot.nmconnection
PYTHON=$ROOT/usr/bin/python3 # the system's own: apt builds picamera2 and lgpio for no other

usage() {
    echo "Usage: sudo $0 [--hotspot]"
    echo "  --hotspot  also make a Wi-Fi network that comes up when no known one is in range"
}

say() { printf '\n== %s\n' "$*"; }

fail() {
    echo "Not installed: $*" >&2
    exit 1
}

check_machine() {
    [[ $(id -u) == 0 ]] || fail "run it with sudo."
    # The kernel may be 64-bit under a 32-bit system, so ask dpkg and not uname.
    [[ $(dpkg --print-architecture) == arm64 ]] ||
        fail "it needs 64-bit Raspberry Pi OS. To try the tray on this machine, use: make demo"
    grep -qE '^VERSION_CODENAME=(bookworm|trixie)$' "$ROOT/etc/os-release" ||
        fail "it needs Raspberry Pi OS Bookworm or Trixie."
}

install_packages() {
    say "Installing the system's packages"
    apt-get update
    apt-get install --yes --no-install-recommends \
        python3-picamera2 python3-lgpio python3-spidev python3-numpy python3-venv dnsmasq-base
}

# Builds beside the running release, so that a failed upgrade leaves a working tray.
build_release() {
    local release=$1
    say "Installing the tray's Python packages"
    "$PYTHON" -m venv --system-site-packages "$release"
    # Any numpy but the system's breaks picamera2.
    "$PYTHON" -c 'import numpy; print(f"numpy=={numpy.__version__}")' >"$release/constraints.txt"
    "$release/bin/python" -m pip install --quiet --constraint "$release/constraints.txt" "$HERE/../.."
    # In its own folder, because importing lgpio leaves files in the current one.
    (cd "$release" && bin/python -c 'import cv2, lgpio, picamera2') ||
        fail "OpenCV, lgpio or picamera2 won't load, as the lines above say."
}

prepare_settings() {
    local release=$1
    shift
    [[ -e $SETTINGS ]] || install -D -m 644 "$HERE/settings.toml" "$SETTINGS"
    "$release/bin/python" -I -m dicetray.provision "$SETTINGS" "$CONNECTION" "$@" ||
        fail "mend $SETTINGS, then run this again."
}

add_user() {
    id dicetray &>/dev/null ||
        useradd --system --user-group --home-dir /var/lib/dicetray --shell /usr/sbin/nologin dicetray
    usermod --append --groups video,gpio dicetray
}

start_service() {
    local release=$1
    say "Starting the service"
    install -D -m 644 -t "$UNITS" "$HERE"/dicetray*.{service,path,timer}
    install -m 755 "$HERE/hotspot.sh" "$release/bin/dicetray-hotspot"
    ln -sfn "$release" "$PROGRAM/current"
    mkdir -p "$ROOT/usr/local/bin"
    ln -sfn "$PROGRAM/current/bin/dicetray" "$ROOT/usr/local/bin/dicetray"
    systemctl daemon-reload
    systemctl enable --now dicetray-poweroff.path
    systemctl enable dicetray.service
    systemctl restart dicetray.service || fail "the service didn't start. See why with: journalctl -u dicetray"
}

switch_hotspot() {
    if [[ -e $CONNECTION ]]; then
        nmcli connection reload
        systemctl enable --now dicetray-hotspot.timer
    else
        systemctl disable --now dicetray-hotspot.timer
    fi
}

remove_old_releases() {
    find "$PROGRAM" -maxdepth 1 -name 'release-*' ! -samefile "$1" -exec rm -r {} +
}

main() {
    case $* in
    "" | --hotspot) ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 2 ;;
    esac
    check_machine
    umask 022
    install_packages

    local release
    mkdir -p "$PROGRAM"
    release=$(mktemp -d "$PROGRAM/release-XXXXXX")
    chmod 755 "$release"
    build_release "$release"
    prepare_settings "$release" "$@"
    add_user
    start_service "$release"
    switch_hotspot
    remove_old_releases "$release"
    sync # the next thing that happens to a Pi is often the wall switch

    say "The tray is running. Scan this with the GM's tablet:"
    runuser -u dicetray -- "$release/bin/dicetray" pair
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
    main "$@"
fi
