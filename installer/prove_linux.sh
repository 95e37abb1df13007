#!/usr/bin/env bash
# Prove the archive and the .deb in FOLDER on a clean Debian root with no Python and no network.
#   prove_linux.sh FOLDER IMAGE [OPTIONS THAT OPEN THE IMAGE]
# Run it as root, with `python` the development environment's. Screenshots go to FOLDER.
# The network is used only to make the root. Set DEBIAN_ROOT to a folder to keep that root for the next run.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
(($# >= 2)) || { sed -n '2,5s/^# //p' "$0" >&2; exit 2; }
for tool in debootstrap unshare Xvfb openbox xdotool import python uv; do
  command -v $tool >/dev/null || { echo "This needs $tool. On Debian: apt install debootstrap xvfb openbox xdotool imagemagick" >&2; exit 2; }
done
dist=$(realpath "$1")
image=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
base=${DEBIAN_ROOT:-$scratch/base}

mkdir -p "$scratch/given"
cp "$dist"/dipline_*.deb "$scratch/given/dipline.deb"
cp "$dist"/dipline-*.tar.xz "$scratch/given/dipline.tar.xz"
cp "$image" "$here/main_job.sh" "$scratch/given"
DIPLINE_HOME="$scratch/home" python "$here/example_as_dlis.py" "$scratch/given" 2>"$scratch/log" || { cat "$scratch/log" >&2; exit 1; }
uv build --quiet --wheel "$here/../examples/dipline-geotech" -o "$scratch/given"
chmod -R a+rX "$scratch/given"

# How many times Up must be pressed in the File menu to reach "Save a view as a picture".
PICTURE_FROM_END=$(python -c "
from dipline.ui.actions.file_menu import MENU
print([action.name for action in MENU if action and action.listed][::-1].index('export_picture') + 1)")
export PICTURE_FROM_END

depends=$(dpkg-deb --field "$scratch/given/dipline.deb" Depends)
echo "== A minimal Debian 12, with only what the package depends on: $depends"
[ -x "$base/usr/bin/apt-get" ] || debootstrap --variant=minbase bookworm "$base" >/dev/null
cp /etc/hosts /etc/resolv.conf "$base/etc"
chroot "$base" env LC_ALL=C DEBIAN_FRONTEND=noninteractive sh -c \
  "apt-get update -qq && apt-get satisfy -qq --no-install-recommends '$depends'" >"$scratch/log" 2>&1 ||
  { cat "$scratch/log" >&2; exit 1; }
cp -a "$base" "$scratch/root"
mv "$scratch/given" "$scratch/root/given"

# Mounts and processes end with the namespaces.
unshare --net --mount --pid --fork --kill-child --mount-proc \
  bash "$here/linux/offline.sh" "$scratch/root" "$dist" "$(basename "$image")" "$@"
