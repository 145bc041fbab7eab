import type { Lang } from '../style.ts';
import { exactly, oneOf } from './phrase.ts';

/** Words that are frequent in one language and rare in the others. "a" and "as" mean different things in each. */
const SIGNS: Record<Lang | 'other', RegExp> = {
  en: exactly(
    oneOf('the and of to is are with you that this it be should must not when before please always never from your we'),
  ),
  pt: exactly(
    oneOf(
      'não você é são um uma com os ao à da dos das na em seu sua também deve sempre isso ou pelo pela já está muito nós',
    ),
  ),
  other: exactly(
    oneOf(
      'el los las y una con del usted siempre es le les et est une des pour vous dans il di che è per gli und der die nicht ist mit het een niet',
    ),
  ),
};

/** The language that most of the telling words are in, if any is ahead. */
export function detectLanguage(text: string): Lang | 'other' | undefined {
  const words = text.replace(/`[^`]*`/g, ' ').split(/[\s.,;:!?*()]+/);
  const [first, second] = Object.entries(SIGNS)
    .map(([name, signs]) => ({
      name: name as keyof typeof SIGNS,
      count: words.filter((word) => signs.test(word)).length,
    }))
    .sort((a, b) => b.count - a.count);
  return first && first.count > (second?.count ?? 0) ? first.name : undefined;
}
