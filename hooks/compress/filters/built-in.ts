import bundled from '../../../rules/built-in-filters.json';
import type { Cued } from './select.ts';

/** `rules/filters/` without the examples, which `npm run generate` has checked and put in one file. */
export const BUILT_IN_FILTERS = bundled as unknown as readonly Cued[];
