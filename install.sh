#!/bin/sh
# Installs tersel, passing all arguments on. Run it from a clone, or pipe it: ... | sh -s -- --dry-run
# TERSEL_SOURCE names another package source: a tarball, a folder, a git URL or a version.
set -eu

say() {
  echo "tersel: $1" >&2
}

fail() {
  say "$1"
  exit 1
}

need_npm() {
  command -v npm >/dev/null 2>&1 || fail 'npm was not found. It comes with Node.js: install that, then run this again.'
}

from_clone() {
  need_npm
  (
    cd "$1"
    if [ -x node_modules/.bin/tsx ]; then
      say "building in $1."
    else
      say "about to fetch the build tools with npm into $1/node_modules, and to build there."
      npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error || exit 1
    fi
    npm run --silent build
  ) </dev/null >&2 || fail "the build in $1 failed. See the messages above."
  entry=$1/dist/tersel.js
  # With this, tersel's messages name the script as the command to run.
  export TERSEL_SCRIPT="$1/install.sh"
}

# "npm install" takes every kind of source, and builds one that comes from git. npm 12 wants leave to fetch from git or
# a URL, and "root" gives it for the named source alone. "npm pack" would need it for all that this depends on too.
from_package() {
  need_npm
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  say "about to fetch \"$1\" with npm into a temporary folder, and to build it if it is not built."
  # npm runs in the temporary folder, where a relative path would lead nowhere.
  source=$1
  case $1 in tersel | tersel@*) ;; *) [ ! -e "./${1#file:}" ] || source=$PWD/${1#file:} ;; esac
  echo '{}' >"$scratch/package.json"
  (cd "$scratch" && npm install --allow-git=root --allow-remote=root --install-links --no-audit --no-fund \
    --loglevel=error "$source") </dev/null >/dev/null ||
    fail "npm could not fetch \"$1\". Set TERSEL_SOURCE to another package source, or run this from a clone."
  entry=$scratch/node_modules/tersel/dist/tersel.js
  [ -f "$entry" ] || fail "\"$1\" is not a built tersel package. Check TERSEL_SOURCE."
  export TERSEL_SOURCE="$source"
}

# All the work is in functions, so that a download which breaks off runs nothing.
main() {
  command -v node >/dev/null 2>&1 || fail 'Node.js was not found. Install Node 18 or later from https://nodejs.org, then run this again.'
  node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' </dev/null ||
    fail "Node $(node --version) is too old. Install Node 18 or later, then run this again."
  here=
  case $0 in *install.sh) here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) ;; esac
  if [ -z "${TERSEL_SOURCE:-}" ] && [ -n "$here" ] && [ -f "$here/installer/main.ts" ]; then
    from_clone "$here"
  else
    from_package "${TERSEL_SOURCE:-tersel@latest}"
  fi
  node "$entry" "$@"
}

main "$@"
