export const PERSONAS = ['off', 'lite', 'full', 'ultra'] as const;
export const FOCUSES = ['off', 'adhd'] as const;
export const LANGS = ['en', 'pt'] as const;

type Persona = (typeof PERSONAS)[number];
export type Lang = (typeof LANGS)[number];

/** Everything that decides what the model is told. */
export interface Style {
  persona: Persona;
  focus: (typeof FOCUSES)[number];
  lang: Lang;
  code: boolean;
  reading: boolean;
  /** The user's and the project's own rules, one line each. */
  own: readonly string[];
  /** Limits to state as a rule, for a client that cannot enforce them. 0 states none. */
  readLines: number;
  searchResults: number;
}

export const DEFAULT_STYLE: Style = {
  persona: 'full',
  focus: 'off',
  lang: 'en',
  code: true,
  reading: true,
  own: [],
  readLines: 0,
  searchResults: 0,
};

/** The sentences of one language. */
export interface Wording {
  headings: Record<'replies' | 'structure' | 'code' | 'reading' | 'own', string>;
  /** What each persona adds to the one before it. */
  lite: string;
  full: string;
  ultra: string;
  /** Left out under a focus, which asks for numbered steps. */
  plain: string;
  /** What no persona may cut. */
  keep: string[];
  exempt: string;
  structure: string[];
  structureExempt: string;
  language?: string;
  ladder: string;
  reading: string[];
  /** The parts of those rules that name tersel's command and its marker, which a team's file leaves out. */
  needsProgram: string[];
  readLimit: (lines: number) => string;
  searchLimit: (results: number) => string;
  reminder: Record<Persona | 'adhd' | 'exempt' | 'code' | 'reading', string>;
}
