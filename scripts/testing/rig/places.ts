import { join, resolve } from 'node:path';

/** Where the pinned clients are installed. Several checkouts can share one folder through `RIG_CLIENTS`. */
export const PINNED_FOLDER = resolve(process.env.RIG_CLIENTS ?? '.clients');

/** The clients of this run. With `--weekly` or `--latest` they have a subfolder, so that the pinned ones stay. */
export const CLIENTS_FOLDER = join(PINNED_FOLDER, process.env.RIG_SUBFOLDER ?? '');

export const POWERSHELL_FOLDER = join(PINNED_FOLDER, 'powershell');

export const WINDOWS_NODE_FOLDER = join(PINNED_FOLDER, 'node-windows');

export const TARBALL = resolve('.cache/tersel.tgz');

export const MCP_SERVER = resolve('.cache/mcp-server.cjs');

/** Some clients need Node 22.19 or later. Under an older one, the rig fetches a newer Node into this folder. */
export const NEWER_NODE_FOLDER = join(PINNED_FOLDER, 'node24');

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

export const NEWER_NODE = major * 100 + minor >= 2219 ? process.execPath : join(NEWER_NODE_FOLDER, 'bin', 'node');
