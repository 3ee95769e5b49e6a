#!/bin/sh
# Makes R, Seurat, SingleR and rpy2 usable from the given Python, as far as this machine allows.
# It never fails the build: without R, the Python methods still run.
set -u
python=$1
here=$(dirname "$0")

missing() {
    command -v Rscript >/dev/null || { echo "R Seurat SingleR"; return; }
    Rscript -e 'p <- c("Seurat", "SingleR"); cat(p[!nzchar(sapply(p, function(x) system.file(package = x)))])'
}

can_use_apt() {
    [ "${INSTALL_R:-}" != no ] && command -v apt-get >/dev/null || return 1
    # Debian's packages are of no use to an R from elsewhere.
    case $(command -v Rscript) in "" | /usr/bin/* | /bin/*) ;; *) return 1 ;; esac
    if [ "$(id -u)" = 0 ]; then as_root=; else as_root="sudo -n" && $as_root true 2>/dev/null; fi
}

absent=$(missing)
packages=$(grep -v '^#' "$here/debian-packages.txt" | xargs)
if [ -n "$absent" ] && can_use_apt; then
    echo "Missing: $absent. Installing Debian's packages (INSTALL_R=no turns this off): $packages"
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        $packages >/dev/null
    absent=$(missing)
fi

if command -v Rscript >/dev/null && ! "$python" -c 'import importlib.metadata as m; m.version("rpy2")' 2>/dev/null; then
    # rpy2 3.6 needs functions that came with R 4.5.
    line=$(Rscript --vanilla -e 'cat(if (getRversion() >= "4.5") "new" else "old")')
    "$python" -m pip install --quiet --constraint "$here/requirements.txt" \
        --requirement "$here/rpy2-$line-r.txt" || absent="$absent rpy2"
fi

if [ -n "$absent" ]; then
    echo "Not installed: $absent. The methods that need them are left out; the rest will run."
    echo "  Debian or Ubuntu: sudo apt-get install $packages"
    echo "  Elsewhere: envs/conda.yaml has R and Seurat. See docs/installing.md for SingleR."
    echo "  Then run \`make setup\` again."
fi
