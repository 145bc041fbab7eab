import { resolve } from 'node:path';

/** Where the pinned clients are installed. Several checkouts can share one folder through `RIG_CLIENTS`. */
export const CLIENTS_FOLDER = resolve(process.env.RIG_CLIENTS ?? '.clients');

export const TARBALL = resolve('.cache/tersel.tgz');
