/** The room that a carry has. The planner keeps to it, and the decision to carry counts on it. */

/** The newest history, which a carry leaves as it is. */
export const RECENT_TOKENS = 15_000;

/** The room for the assistant's older text, the stubs and the names in use. */
export const OLDER_TOKENS = 13_000;

/** A carry is no more than this share of the history, unless the user's messages and the recent part alone are. */
export const MAX_SHARE = 0.42;
