#!/usr/bin/env bash
# Run the main job with an installed Dipline, in a scratch folder. It needs only bash and coreutils.
#   main_job.sh FULL-PATH-OF-DIPLINE [LOG PICKS]
# LOG is one more log to pick, and PICKS its true picks, both as full paths.
set -euo pipefail
dipline=$1
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"
export DIPLINE_HOME="$scratch/home"

"$dipline" doctor
"$dipline" simulate -o a.las --tool televiewer --seed 1 --length 4m --compact
other=b.las
if (($# > 1)); then
  other=b.${2##*.}
  cp "$2" "$other"
  cp "$3" b.picks.csv
else
  "$dipline" simulate -o "$other" --tool fmi --seed 2 --length 4m --compact
fi
cat >gate.toml <<TOML
tolerance = { depth = "3cm", dip = 3, azimuth = 15 }
require = { f1 = 0.8 }
well = [{ log = "a.las", reference = "a.picks.csv" }, { log = "$other", reference = "b.picks.csv" }]
TOML
"$dipline" gate gate.toml

"$dipline" pick a.las -o a.dipline
"$dipline" export a.dipline -o a.csv --include-proposed
"$dipline" score a.csv a.picks.csv
"$dipline" report a.dipline -o a.pdf --include-proposed
test "$(head -c 4 a.pdf)" = %PDF
# Each of several logs is picked by another copy of the program.
"$dipline" pick a.las "$other" -o tables
test -s tables/a.predictions.csv -a -s tables/b.predictions.csv

# A campaign needs child processes, and the templates and attribute lists among the app's files.
mkdir logs
cp a.las "$other" logs
"$dipline" pick logs --projects -o site
holes=(site/*.dipline)
test ${#holes[@]} = 2
for hole in "${holes[@]}"; do
  "$dipline" header "$hole" --client Quarries --easting 500m --northing 900m --elevation 40m >/dev/null
  "$dipline" describe "$hole" --lists geotechnical >/dev/null
done
"$dipline" report site -o site.pdf --template geotechnical --include-proposed
test "$(head -c 4 site.pdf)" = %PDF
"$dipline" export site -o site.ags --include-proposed --only-true-dips
[[ $(<site.ags) = *'"GROUP","DISC"'* ]]
echo "The main job runs with $dipline"
