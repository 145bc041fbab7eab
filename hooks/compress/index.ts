/** The package's public interface. Everything here is pure: no file, process, environment or clock is touched. */

export { compress } from './compress.ts';
export { BUILT_IN_FILTERS } from './filters/built-in.ts';
export { type Filter, parseFilter } from './filters/schema.ts';
export { decodeJson } from './json/decode.ts';
export { type EncodedJson, encodeJson } from './json/encode.ts';
export { DEFAULT_OPTIONS, type Options } from './options.ts';
export { outline } from './outline.ts';
export { estimateTokens } from './tokens.ts';
export type { Context, Kept, Outcome, Replaced, Seen, ToolKind, ToolResult } from './types.ts';
