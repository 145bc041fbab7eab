import { posixQuote } from '../../../clients/shared/install/quote.ts';
import { HANDLED_BY_PLUGIN, RESULT_HOOK } from '../../../clients/shared/runtime/resident-protocol.ts';

/** Where version managers and package managers keep Node, for when the recorded one has been upgraded away. */
const NODE_PLACES = [
  '"${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node',
  '"$HOME"/.local/share/fnm/node-versions/*/installation/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node',
  '"$HOME"/.asdf/installs/nodejs/*/bin/node',
  '"$HOME"/.volta/bin/node',
  '/opt/homebrew/bin/node',
  '/usr/local/bin/node',
  '/usr/bin/node',
];

/** A hook needs neither a pool of threads nor the real path of its file. Every Node since 10 has these flags. */
const QUICK_START = '--v8-pool-size=1 --preserve-symlinks-main';

/** Without Node it exits with 1, because clients take 2, and some take 127, as an order to block the prompt. */
function findNode(node: string): string {
  return `node=${posixQuote(node)}
[ -x "$node" ] || node=$(command -v node) || for found in \\
  ${NODE_PLACES.join(' \\\n  ')}; do
  [ -x "$found" ] && node=$found
done
if [ ! -x "$node" ]; then
  echo 'tersel: Node.js was not found. Install Node 18 or later, then run: tersel update' >&2
  exit 1
fi`;
}

export function posixLauncher(node: string, entry: string): string {
  return `#!/bin/sh\n# Starts tersel.\n${findNode(node)}\nexec "$node" ${posixQuote(entry)} "$@"\n`;
}

export function posixHookLauncher(node: string, programFolder: string): string {
  return `#!/bin/sh
# Starts tersel's hook for the client named by the first argument.
# A plugin inside the client has taken this result, so there is no need to start Node.
[ "$2" = ${RESULT_HOOK} ] && [ "$${HANDLED_BY_PLUGIN}" = "$PPID" ] && exit 0
${findNode(node)}
# This is meant for the user's own programs, and would slow or break every hook.
unset NODE_OPTIONS
script=${posixQuote(programFolder)}"/hook-$1.js"
shift
# tersel's tools may fetch. Nothing else needs certificates or TLS settings, which are slow to load.
case $1 in mcp | tool) exec "$node" "$script" "$@" ;; esac
unset NODE_EXTRA_CA_CERTS
exec "$node" ${QUICK_START} --openssl-config=/dev/null "$script" "$@"
`;
}

export function windowsLauncher(entry: string): string {
  return `@node "${entry.replaceAll('%', '%%')}" %*\r\n`;
}
