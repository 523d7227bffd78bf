#!/usr/bin/env bash
# Brings the tray's own Wi-Fi up if NetworkManager has found no known one.
set -euo pipefail

idle() {
    local devices
    devices=$(LC_ALL=C nmcli --terse --fields TYPE,STATE device)
    grep -qx 'wifi:disconnected' <<<"$devices" && ! grep -q '^wifi:connect' <<<"$devices"
}

# Looking twice lets a moment's loss of the home network pass.
if idle && sleep 15 && idle; then
    nmcli connection up dicetray-hotspot
fi
