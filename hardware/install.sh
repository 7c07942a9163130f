#!/bin/bash
# Installs, upgrades or removes the companion on 64-bit Raspberry Pi OS. See --help.
set -euo pipefail

HARDWARE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PREFIX=/opt/piranha
DATA=/var/lib/piranha
UNIT=/etc/systemd/system/piranha.service
COMMAND=/usr/local/bin/piranha
JOURNAL=/etc/systemd/journald.conf.d/70-piranha.conf
BOOT_CONFIG=/boot/firmware/config.txt
BACKUPS=/var/backups/piranha
OS_RELEASE=/etc/os-release
MEMINFO=/proc/meminfo
ACCOUNTS=(piranha piranha-service) # the second, if a person logs in as the first
PACKAGES=(alsa-utils espeak-ng python3-gpiozero python3-lgpio python3-picamera2 python3-venv)

BLOCK_START="# piranha: start of the installer's lines"
BLOCK_END="# piranha: end of the installer's lines"
SILENCED="#piranha# "
VOICE_MEMORY_KB=781250 # a Pi with 1 GB has this much, and a Zero 2 W has not
PROOF_S=10  # a version has come up once it has played for this long
WENT_BACK=3 # the exit status when it did not, and the old one is back

action=install dry_run=no needs_reboot=no unfinished="" on_trial=no
home_network="" natural_voice="" amplifier="" # empty: keep what is there

usage() {
    cat <<EOF
Usage: sudo hardware/install.sh [OPTION]...

Installs the Piranha Panic companion and starts it at every boot. Run it again to
upgrade: games, settings, the taught toy and earlier answers are kept. If the new
version does not come up, the old one returns.

  --home-network    let phones at home open the parents' page
  --amplifier       switch on a MAX98357A amplifier board
                    A first install asks about those two, if they are left out.
  --natural-voice   add Piper, which is under the GPL; a first install does so by
                    itself with 1 GB of memory. All three have a --no- form.
  --dry-run         print every step and change nothing
  --uninstall       remove the companion, but keep games and settings
  --purge           remove the companion, its games and its settings
EOF
}

step() { printf '\n== %s\n' "$*"; }

refuse() {
    echo "$*" >&2
    exit 2
}

# Every change to the machine goes through here, which is what makes --dry-run honest.
run() {
    if [[ $dry_run == yes ]]; then echo "would run: $*"; else "$@"; fi
}

read_options() {
    local option
    for option in "$@"; do
        case $option in
            --home-network) home_network=yes ;;
            --no-home-network) home_network=no ;;
            --natural-voice) natural_voice=yes ;;
            --no-natural-voice) natural_voice=no ;;
            --amplifier) amplifier=yes ;;
            --no-amplifier) amplifier=no ;;
            --dry-run) dry_run=yes ;;
            --uninstall) action=uninstall ;;
            --purge) action=purge ;;
            -h | --help) usage && exit ;;
            *) refuse "There is no option $option; --help lists them." ;;
        esac
    done
}

# Prints what pip is to install: the project's folder, or the wheel that `piranha card` brought.
program() {
    local above
    above=$(dirname "$HARDWARE")
    if [[ -f $above/pyproject.toml ]]; then echo "$above"; else compgen -G "$above/piranha_*.whl"; fi
}

# Prints why this machine will not do, or nothing.
objection() {
    if [[ ! -f $BOOT_CONFIG ]]; then
        echo "This is not Raspberry Pi OS Bookworm or Trixie: $BOOT_CONFIG is missing."
    elif ! grep -Eq '^VERSION_CODENAME="?(bookworm|trixie)' "$OS_RELEASE"; then
        echo "This system is neither Bookworm nor Trixie; flash one of them."
    elif [[ $(getconf LONG_BIT) != 64 ]]; then
        echo "This system is 32-bit; flash Raspberry Pi OS Lite (64-bit)."
    elif [[ -z $(program) ]]; then
        echo "The rest of the project is missing; copy its whole folder to the Pi."
    fi
}

check_machine() {
    local reason=""
    [[ $action != install ]] || reason=$(objection)
    if [[ $dry_run == yes ]]; then
        [[ -z $reason ]] || echo "A real run would stop here. $reason"
        return
    fi
    [[ -z $reason ]] || refuse "$reason"
    [[ $(id -u) == 0 ]] || refuse "This changes the system, so put sudo in front of it."
}

ask() {
    local reply
    read -r -p "$1 [y/N] " reply || true
    if [[ $reply == [yYjJ]* ]]; then echo yes; else echo no; fi
}

yes_if() { if "$@" >/dev/null 2>&1; then echo yes; else echo no; fi; }

has_piper() { compgen -G "$PREFIX/current/lib/python3*/site-packages/piper" >/dev/null; }

has_memory_for_piper() { (($(sed -n 's/^MemTotal: *\([0-9]*\).*/\1/p' "$MEMINFO") >= VOICE_MEMORY_KB)); }

settle_choices() {
    if [[ -t 0 && ! -e $PREFIX/current ]]; then
        : "${home_network:=$(ask "Let phones at home open the parents' page? Each pairs by a spoken code.")}"
        : "${amplifier:=$(ask "Did you wire a MAX98357A amplifier board? Say no for a USB speaker.")}"
    fi
    had_voice=$(yes_if has_piper)
    [[ -e $PREFIX/current ]] || : "${natural_voice:=$(yes_if has_memory_for_piper)}"
    : "${natural_voice:=$had_voice}"
    : "${amplifier:=$(yes_if grep -q '^dtoverlay=max98357a' <(our_block))}"
}

back_up() {
    [[ -f $1 ]] || return 0
    run install -d -m 700 "$BACKUPS"
    run cp --backup=numbered "$1" "$BACKUPS/"
    echo "A copy of $1 goes in $BACKUPS."
}

# Gives FILE the text on standard input. A power cut leaves the old file or the new one.
replace() {
    local file=$1 mode=$2 text
    text=$(cat)
    [[ -f $file && $text == "$(<"$file")" ]] && return
    back_up "$file"
    [[ $file != "$BOOT_CONFIG" ]] || needs_reboot=yes
    if [[ $dry_run == yes ]]; then
        echo "would write: $file"
        [[ $file != "$BOOT_CONFIG" ]] || diff -N "$file" - <<<"$text" || true
        return
    fi
    printf '%s\n' "$text" >"$file.new"
    # The boot partition is FAT, which has no modes.
    [[ $file == "$BOOT_CONFIG" ]] || chmod "$mode" "$file.new"
    sync "$file.new"
    mv "$file.new" "$file"
}

our_block() {
    [[ ! -f $BOOT_CONFIG ]] || sed -n "/^$BLOCK_START/,/^$BLOCK_END/p" "$BOOT_CONFIG"
}

check_block() {
    local block
    block=$(our_block)
    [[ -z $block || $block == *"$BLOCK_END"* ]] ||
        refuse "$BOOT_CONFIG has lost the line \"$BLOCK_END\"; put it back after the overlays."
}

without_our_lines() {
    [[ -f $BOOT_CONFIG ]] || return 0
    # Lines that the owner added below ours stood under our [all], and must stay under one.
    awk -v start="^$BLOCK_START" -v end="^$BLOCK_END" -v silenced="^$SILENCED" '
        $0 ~ start { ours = 1 }
        ours { if ($0 ~ end) { ours = 0; below = 1 }; next }
        below && /[^ \t\r]/ { print "[all]"; below = 0 }
        { sub(silenced, ""); print }' "$BOOT_CONFIG"
}

with_our_lines() {
    # The headphone jack uses the same PWM channels as the servo.
    without_our_lines | sed "s/^dtparam=audio=on/$SILENCED&/" || return
    echo "$BLOCK_START"
    echo "[all]"
    echo "dtoverlay=pwm,pin=12,func=4"
    # Not first: a dtparam goes to the overlay before it, and the display's has an "audio" too.
    echo "dtparam=audio=off"
    [[ $amplifier == no ]] || echo "dtoverlay=max98357a,no-sdmode"
    echo "$BLOCK_END"
}

write_boot_config() {
    local text
    text=$("$1") # on its own line, so that a failure stops the installer
    replace "$BOOT_CONFIG" 755 <<<"$text"
}

install_packages() {
    step "System packages"
    local package missing=()
    for package in "${PACKAGES[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    export DEBIAN_FRONTEND=noninteractive
    run dpkg --configure --pending || true # apt refuses to go on from a power cut by itself
    run apt-get update
    # On a new system, the daily update may be at work.
    run apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=600 \
        -o DPkg::Use-Pty=0 "${missing[@]}"
}

# Prints the account that an earlier run made, if any. Only such a one is at home in $DATA.
our_account() {
    local name
    for name in "${ACCOUNTS[@]}"; do
        if [[ $(getent passwd "$name" | cut -d: -f6) == "$DATA" ]]; then echo "$name" && return; fi
    done
}

free_account() {
    local name
    for name in "${ACCOUNTS[@]}"; do
        if [[ -z $(getent passwd "$name")$(getent group "$name") ]]; then echo "$name" && return; fi
    done
}

add_user() {
    step "A user without privileges"
    getent group gpio >/dev/null || run groupadd --system gpio
    account=$(our_account)
    if [[ -z $account ]]; then
        account=$(free_account)
        [[ -n $account ]] || refuse "The game needs a user of its own, but these are taken: ${ACCOUNTS[*]}."
        run useradd --system --user-group --home-dir "$DATA" --shell /usr/sbin/nologin "$account"
    fi
    run usermod --append --groups audio,gpio,video "$account"
}

remove_user() {
    account=$(our_account)
    [[ -z $account ]] || run userdel "$account"
}

# Prints one of the files in system/, with the account's name in it.
for_account() { sed -E "s/^(User|ACCOUNT)=piranha$/\1=$account/" "$HARDWARE/system/$1"; }

loads() { "$1/bin/piranha" play --help >/dev/null; }

# Whether the installed libraries are sound, and all still wanted.
can_share_libraries() {
    local python
    python=$(basename "$(readlink -f /usr/bin/python3)")
    [[ -d $PREFIX/current/lib/$python && ($had_voice == no || $natural_voice == yes) ]] &&
        loads "$PREFIX/current" 2>/dev/null
}

# The new version is built beside the old one, so a failed upgrade leaves a working game.
build_release() {
    step "The program (this is the slow step)"
    local project
    project=$(program) || true
    [[ $natural_voice == no ]] || project+="[piper]"
    release=$PREFIX/$(date +%Y%m%d-%H%M%S)-$$
    unfinished=$release
    # picamera2 and lgpio come from apt.
    if can_share_libraries; then
        # Most upgrades then need no internet. pip replaces files, and never writes into one.
        run /usr/bin/python3 -m venv --system-site-packages --without-pip "$release"
        run cp --archive --link "$PREFIX/current/lib" "$release/"
        run rm -rf "$release"/lib/python3*/site-packages/piranha_*
    else
        run /usr/bin/python3 -m venv --system-site-packages "$release"
    fi
    # /tmp may be in memory, of which a Zero has little.
    run env TMPDIR=/var/tmp "$release/bin/python" -m pip install --only-binary :all: \
        --disable-pip-version-check "$project"
    run loads "$release"
}

systemd_runs() { [[ -d /run/systemd/system ]]; }

stop_service() {
    if systemd_runs && [[ -f $UNIT ]]; then run systemctl stop piranha.service; fi
}

start_service() {
    if systemd_runs && [[ -f $UNIT ]]; then run systemctl --no-block start piranha.service; fi
}

life() { systemctl show --property=ActiveState,InvocationID piranha.service; }

comes_up() {
    local began
    timeout 240 systemctl start piranha.service && began=$(life) && sleep "$PROOF_S" &&
        [[ $(life) == "$began" ]] && return
    journalctl --boot --unit piranha.service --lines 40 --no-pager --output cat
    false
}

# The data is copied too, since a new version may change it into a form that the old cannot read.
keep_way_back() {
    local draft=$PREFIX/way-back.draft
    [[ -e $PREFIX/current && -f $UNIT && -f $COMMAND && -d $DATA ]] || return 0
    run rm -rf "$draft"
    run install -d -m 700 "$draft"
    run cp --archive "$PREFIX/current" "$UNIT" "$COMMAND" "$draft/"
    run cp --archive "$DATA/." "$draft/data"
    run sync --file-system "$draft"
    run mv "$draft" "$PREFIX/way-back"
    on_trial=yes
}

# Each step may be repeated after a power cut.
go_back() {
    local way=$PREFIX/way-back
    run touch "$way/taken"
    run sync
    stop_service
    run find "$DATA/" -mindepth 1 -delete # the folder itself may be a link, or a drive
    run cp --archive "$way/data/." "$DATA/"
    run cp --archive "$way/${UNIT##*/}" "$UNIT"
    run cp --archive "$way/${COMMAND##*/}" "$COMMAND"
    run ln -sfn "$(readlink "$way/current")" "$PREFIX/current"
    if systemd_runs; then run systemctl daemon-reload; fi
    keep_only_current
    start_service
}

keep_only_current() {
    local old
    on_trial=no
    run sync
    [[ ! -d $PREFIX/way-back ]] || run mv "$PREFIX/way-back" "$PREFIX/0-way-back-$$"
    for old in "$PREFIX"/[0-9]*; do
        [[ ! -d $old || $old -ef $PREFIX/current ]] || run rm -rf "$old"
    done
}

passes_trial() {
    [[ ! -e $PREFIX/way-back/taken ]] && { ! systemd_runs || run comes_up; }
}

end_interrupted_trial() {
    [[ -d $PREFIX/way-back ]] || return 0
    step "An upgrade that was cut short"
    if passes_trial; then keep_only_current; else go_back; fi
}

switch_to_release() {
    step "The service"
    local command unit
    command=$(for_account piranha)
    unit=$(for_account piranha.service)
    stop_service
    keep_way_back
    run sync --file-system "$release"
    run ln -sfn "$release" "$PREFIX/current"
    unfinished=""
    run install -d -m 750 "$DATA"
    run chown -R "$account:" "$DATA" # the game may have run under a person's login until now
    replace "$COMMAND" 755 <<<"$command"
    replace "$UNIT" 644 <<<"$unit"
    if systemd_runs; then run systemctl daemon-reload; fi
    run systemctl enable piranha.service
}

# Raspberry Pi OS keeps the journal in memory, so the cause of a crash would go with the power.
# The file's number puts it after the system's own choice (40), and before raspi-config's (80).
keep_journal() {
    run mkdir -p "$(dirname "$JOURNAL")"
    replace "$JOURNAL" 644 <<<$'[Journal]\nStorage=persistent\nSystemMaxUse=32M'
}

# Neither failure here is worth a silent game, so both only say what to type later.
apply_choices() {
    if [[ -n $home_network ]]; then
        step "The parents' page"
        local setting=page.home_network=false
        [[ $home_network == no ]] || setting=page.home_network=true
        back_up "$DATA/settings.toml"
        run "$COMMAND" config --set "$setting" ||
            left_to_do+=("piranha config --set $setting")
    fi
    if [[ $natural_voice == yes && $had_voice == no ]]; then
        step "The natural voice"
        run "$COMMAND" voice install --quick || left_to_do+=("piranha voice install")
    fi
}

install_all() {
    local left_to_do=()
    end_interrupted_trial
    settle_choices
    install_packages
    add_user
    build_release
    step "Servo and sound overlays"
    write_boot_config with_our_lines
    switch_to_release
    keep_journal
    apply_choices
    if [[ $on_trial == yes ]]; then
        step "Trying the new version"
        passes_trial || exit "$WENT_BACK"
    fi
    keep_only_current
    # A first start waits for the reboot, or it would greet the owner with no servo or sound.
    [[ $needs_reboot == yes ]] || start_service
    ((${#left_to_do[@]} == 0)) || printf '\nNot finished; type this later: %s\n' "${left_to_do[@]}"
}

uninstall_all() {
    step "Removing the companion"
    stop_service
    [[ ! -f $UNIT ]] || run systemctl disable piranha.service
    run rm -rf "$UNIT" "$JOURNAL" "$COMMAND" "$PREFIX"
    if systemd_runs; then run systemctl daemon-reload; fi
    [[ -z $(our_block) ]] || write_boot_config without_our_lines
    if [[ $action == purge ]]; then
        run rm -rf "$DATA"
        remove_user
    else
        echo "Games and settings stay in $DATA; --purge deletes them."
    fi
    echo "The apt packages stay, since other programs may use them."
}

report() {
    local status=$?
    if ((status != 0)); then
        trap '' HUP INT TERM
        if [[ -n $unfinished ]]; then
            run rm -rf "$unfinished" "$PREFIX/way-back.draft"
            start_service
        fi
        if [[ $on_trial == yes ]]; then
            go_back
            echo "The old version is back." >&2
        fi
        echo "Stopped by the error above. Games and settings are safe: mend it and run this again." >&2
    elif [[ $dry_run == yes ]]; then
        step "Nothing was changed."
    elif [[ $needs_reboot == yes ]]; then
        step "Done. Now type: sudo reboot"
    else
        step "Done."
    fi
}

main() {
    read_options "$@"
    check_machine
    check_block
    umask 022
    trap report EXIT
    trap 'exit 130' HUP INT TERM
    if [[ $action == install ]]; then install_all; else uninstall_all; fi
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then main "$@"; fi
