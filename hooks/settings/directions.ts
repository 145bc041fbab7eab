/** Which way a setting is more careful. A repository may move one that way, and any other way only once it is trusted. */

/** Whether a repository's `value` is at least as careful as the user's `own`. */
export type IsCareful<T> = (value: T, own: T) => boolean;

export const either = (): boolean => true;

export const only =
  (careful: unknown) =>
  (value: unknown): boolean =>
    value === careful;

/** `order` starts with the most careful. */
export const earlierIn =
  <T>(order: readonly T[]): IsCareful<T> =>
  (value, own) =>
    order.indexOf(value) <= order.indexOf(own);

export const larger: IsCareful<number> = (value, own) => value >= own;

/** For a limit that 0 turns off. */
export const looser: IsCareful<number> = (value, own) => value === 0 || (own > 0 && value >= own);

/** For a threshold where 0 leaves the choice to tersel, which may choose any size. */
export const later: IsCareful<number> = (value, own) => own > 0 && value >= own;

export const fewer: IsCareful<string[]> = (value, own) => value.every((item) => own.includes(item));

export const more: IsCareful<string[]> = (value, own) => own.every((item) => value.includes(item));
