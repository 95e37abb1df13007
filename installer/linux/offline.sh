#!/usr/bin/env bash
# The part of prove_linux.sh that runs with no network. The X server stays outside the root, and so lends it no library.
set -euo pipefail
root=$1 dist=$2 image=$3
shift 3
options=("$@")
mount -t proc proc "$root/proc"
mount -t sysfs -o ro sysfs "$root/sys"
mount -t tmpfs tmpfs /tmp/.X11-unix --mkdir

fail() { import -window root "$dist/failure.png"; echo "Failed: $*. See $dist/failure.png" >&2; exit 1; }
as_root() { chroot "$root" env -i PATH=/usr/sbin:/usr/bin "$@"; }
as_user() { chroot --userspec=1000:1000 "$root" env -i -C /home/user HOME=/home/user PATH=/usr/bin LANG=C.UTF-8 DISPLAY="$DISPLAY" "$@"; }
window() { xdotool search --onlyvisible --name "$1" >/dev/null; }
focused() { [[ $(xdotool getactivewindow getwindowname 2>/dev/null) =~ $1 ]]; }
wait_for() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || fail "waited in vain for: $*"
    sleep 0.02
  done
}
# The start page shows before its keys work.
gone() { xdotool key ctrl+q; sleep 0.5; ! kill -0 "$app" 2>/dev/null; }
quit() { wait_for gone; wait "$app" || fail "the window ended with status $?"; }
picks_in() { as_user "$dipline" export "$1" -o picks.csv --include-proposed 2>/dev/null && tail -n +2 "$home/picks.csv"; }
same_picks() { [ "$(picks_in "$1" | wc -l)" = "$2" ]; }

prove() {
  local kind=$1 project=${image%.*}.dipline expected started times=()
  cp "$root/given/$image" "$home"
  as_user bash /given/main_job.sh "$dipline" /given/example.dlis /given/example.picks.csv
  as_user sh -c 'mkdir -p .config/Dipline/plugins && cp /given/*.whl .config/Dipline/plugins'
  as_user "$dipline" doctor | grep "strike.*: loaded" || fail "the example plugin did not load"
  # Only a plugin that has loaded offers a software adapter. There is no driver here to run one.
  as_user ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER=1 "$dipline" doctor | grep "^  WebGPU" || fail "WebGPU did not load"
  as_user "$dipline" pick "$image" -o expected.csv "${options[@]}"
  expected=$(tail -n +2 "$home/expected.csv" | wc -l)
  ((expected > 0)) || fail "no picks on $image"

  as_user "$dipline" "$image" "${options[@]}" & app=$!
  wait_for focused "· Dipline$"
  sleep 3
  xdotool key ctrl+r
  sleep 2
  # A long log first offers blind intervals.
  if focused "^Dipline$"; then xdotool key Return; fi
  wait_for same_picks "$project" "$expected"
  sleep 2
  import -window root "$dist/$kind.png"

  xdotool key --delay 300 alt+f $(yes Up | head -n "$PICTURE_FROM_END") Return
  wait_for focused "Save a picture"
  xdotool key --delay 300 Tab Down Return
  sleep 2
  xdotool type picture.svg
  xdotool key Return
  wait_for grep -qs "</svg>" "$home/picture.svg"
  wait_for focused "· Dipline$"
  quit
  [ -z "$(find "$home" -name dipline.log)" ] || fail "the window logged an error: $(find "$home" -name dipline.log -exec cat {} +)"

  for _ in 1 2 3 4 5; do
    started=$(date +%s%3N)
    as_user "$dipline" & app=$!
    wait_for window "^Dipline$"
    times+=($(($(date +%s%3N) - started)))
    wait_for focused "^Dipline$"
    quit
  done
  echo "== $kind: the window made $expected picks, as the command did, and saved an SVG. Warm launches, ms: ${times[*]}"
}

new_user() { rm -rf "$home"; install -d -o 1000 -g 1000 "$home"; }
home=$root/home/user

# The root reaches the server through its abstract socket, which belongs to this network namespace.
Xvfb -displayfd 3 -screen 0 1366x768x24 -noreset 3>"$root/display" 2>/dev/null &
wait_for test -s "$root/display"
DISPLAY=:$(<"$root/display")
export DISPLAY
openbox >/dev/null 2>&1 &
[ -z "$(find "$root/usr" -name 'python*' -type f -executable -o -name 'libpython*')" ] || fail "the root has a Python"
[ "$(wc -l </proc/net/route)" -le 1 ] || fail "there is a network"

echo "== The archive, unpacked by a user"
new_user
as_user mkdir "my programs"
xz -dc "$root/given/dipline.tar.xz" | as_user tar -x -C "my programs"
dipline="/home/user/my programs/dipline/dipline"
prove archive

echo "== The package"
new_user
as_root dpkg --install /given/dipline.deb
for file in applications/dipline.desktop mime/packages/dipline.xml icons/hicolor/256x256/apps/dipline.png doc/dipline/licences/README.txt; do
  as_root test -s "/usr/share/$file" || fail "there is no $file"
done
as_root test -s /opt/dipline/dipline-files/dipline_resources/manual/installing.md || fail "there is no manual"
dipline=/usr/bin/dipline
prove deb
as_root dpkg --purge dipline
[ -z "$(find "$root" -xdev \( -path "$root/opt/*" -o -path "$root/usr/*dipline*" \))" ] || fail "removing the package left files"
echo "Both installers work with no Python and no network."
