#!/bin/sh
# Makes the first radio a hotspot while it has no known Wi-Fi. It runs as root, so it uses none of the user's files.
export LC_ALL=C
id=slappad-hotspot
wifi=$CONFIGURATION_DIRECTORY/hotspot
# While this copy exists, the kiosk shows how to join.
sign=$RUNTIME_DIRECTORY/hotspot
{ read -r name && read -r password; } <"$wifi"

radio() { nmcli -g TYPE,STATE,CONNECTION,DEVICE device | grep '^wifi:' | head -n 1; }

start() {
    # Never saved, so no boot can prefer it to the home network. The radios of the Pi 3B and the Zeros need pmf off.
    nmcli connection add save no type wifi ifname "$1" con-name $id autoconnect no ssid "$name" \
        wifi.mode ap wifi.band bg wifi.channel 6 \
        wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
        wifi-sec.pmf disable wifi-sec.psk "$password" \
        ipv4.method shared ipv4.addresses 10.42.0.1/24 ipv6.method disabled &&
        nmcli connection up $id && cp "$wifi" "$sign"
}

stop() {
    rm -f "$sign"
    nmcli connection delete $id 2>/dev/null
}

knows_a_network() { nmcli -g TYPE,NAME connection | grep '^802-11-wireless:' | grep -qv ":$id\$"; }

alone=0
while sleep 5; do
    case $(radio) in
    "wifi:connected:$id:"*)
        alone=$((alone + 5))
        if iw dev "$(radio | cut -d: -f4)" station dump | grep -q '^Station'; then alone=0; fi
        # A radio that is a hotspot cannot look for other networks. So, while nobody would notice, it stops to look.
        if [ $alone -ge "$LOOK_AFTER_S" ] && knows_a_network; then stop; fi
        ;;
    wifi:disconnected:*)
        alone=0
        stop
        nmcli device wifi list --rescan yes >/dev/null
        # NetworkManager joins a known network by itself, if the scan found one.
        sleep 10
        state=$(radio)
        case $state in wifi:disconnected:*) start "${state##*:}" ;; esac
        ;;
    *) rm -f "$sign" ;;
    esac
done
