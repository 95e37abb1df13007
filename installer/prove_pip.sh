#!/usr/bin/env bash
# Install the last commit with pip, each way into a new environment outside the checkout, and run the main job.
#   prove_pip.sh [wheel] [git] [gpu]      The default is wheel and git. gpu downloads about 1.5 GB.
# It needs git, python3 with venv, and the Qt libraries that `dipline report` names.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
(($#)) || set -- wheel git
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"
export PIP_QUIET=1 PIP_COMPILE=0

for way in "$@"; do
  echo "== $way"
  git clone --quiet "$here/.." source
  python3 -m venv --clear environment
  bin=$scratch/environment/bin
  runtime=onnxruntime
  case $way in
    wheel) "$bin/pip" wheel --no-deps ./source && "$bin/pip" install dipline-*.whl ;;
    git) "$bin/pip" install "git+file://$scratch/source" ;;
    gpu) "$bin/python" source/installer/install_gpu.py cuda && runtime=onnxruntime-gpu ;;
    *) echo "The ways are wheel, git and gpu, not $way." >&2 && exit 2 ;;
  esac
  rm -rf source
  owners=$("$bin/python" -c "import importlib.metadata as m; print(*set(m.packages_distributions()['onnxruntime']))")
  [ "$owners" = $runtime ] || { echo "onnxruntime belongs to $owners, not to $runtime alone." >&2; exit 1; }
  "$bin/python" -c "from dipline import resources; (resources.FOLDER / 'manual' / 'installing.md').stat()"
  bash "$here/main_job.sh" "$bin/dipline"
done
