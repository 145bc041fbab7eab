/**
 * The ordinary conversation. Its counts and sizes are those of the middle 30% by cost of 288 public Claude Code
 * transcripts, scaled to their median of 45 requests. benchmarks/README.md has them. Never adjust it to suit a lever.
 */

export type Action =
  | { kind: 'read'; file: string }
  /** `place` picks one of the file's passages, which do not overlap. */
  | { kind: 'edit'; file: string; place: number }
  | { kind: 'write'; file: string }
  /** `seconds` is how long it runs in a client whose model has to wait for commands itself. */
  | { kind: 'shell'; command: string; seconds?: number }
  | { kind: 'delegate' };

export interface Exchange {
  prompt: string;
  /** The calls of each request. One more request brings the reply. */
  requests: Action[][];
  replyChars: number;
  /** How long the person was away before this prompt. */
  pauseSeconds?: number;
}

/** Each size, in characters, is the mean of a twelfth of the recorded reads. */
export const FILE_CHARS = {
  'src/version.js': 135,
  'src/index.js': 468,
  'src/options.js': 756,
  'src/escape.js': 1096,
  'src/entities.js': 1513,
  'src/links.js': 1974,
  'src/lists.js': 2601,
  'src/walker.js': 3413,
  'src/node.js': 4850,
  'src/render.js': 7939,
  'src/blocks.js': 14_208,
  'src/parser.js': 36_560,
};

export const CHARS = {
  /** What the model thinks and says before the calls of one request. */
  thought: 385,
  replaced: 450,
  added: 250,
  written: 4000,
  task: 1300,
  report: 6300,
};

/** The tokens of the median first request, which had the user's own instructions and servers too. */
export const RECORDED_PREFIX = { claude: 40_500, codex: 22_700 };

/** The cases of the corpus that stand in for the project's tests and builds. */
export const CAPTURED = [
  'go-test-fail-panic',
  'tiny-pytest-q-pass',
  'vitest-pass',
  'vite-build-fail',
  'tiny-npm-install-add',
];

const read = (name: string): Action => ({ kind: 'read', file: `src/${name}.js` });
const edit = (name: string, place: number): Action => ({ kind: 'edit', file: `src/${name}.js`, place });
const shell = (command: string, seconds?: number): Action => ({ kind: 'shell', command, seconds });

export const EXCHANGES: Exchange[] = [
  {
    prompt: 'Nested lists lose their indentation when we render them. Find out where that happens.',
    requests: [
      [shell('git status --short --branch'), shell('git log --oneline')],
      [shell('grep -rl listData src'), shell('find src -name "*.js"')],
      [read('index'), read('lists')],
      [{ kind: 'delegate' }],
      [read('blocks')],
      [shell('grep -rn listData src')],
      [read('options'), read('node')],
    ],
    replyChars: 2400,
  },
  {
    prompt: 'Yes, fix it there, and keep the behaviour of tight lists as it is now.',
    requests: [
      [edit('blocks', 0)],
      [edit('blocks', 1)],
      [read('parser')],
      [edit('parser', 0)],
      [edit('parser', 1)],
      [shell('go test ./...', 12)],
      [shell('grep -rn "var parseBackticks" src')],
      [edit('parser', 2)],
    ],
    replyChars: 600,
  },
  {
    prompt: 'The renderer needs the same change. Check who else depends on those offsets first.',
    requests: [
      [shell('grep -rnE "offset|this.pos" src')],
      [read('render'), read('walker')],
      [edit('render', 0)],
      [edit('render', 1)],
      [shell('npx vite build')],
      [shell('npm install express@4 dayjs')],
      [shell('git diff --stat')],
    ],
    replyChars: 1000,
  },
  {
    prompt: 'Add a test for the nested case, next to the ones that we have for links.',
    pauseSeconds: 600,
    requests: [
      [shell('grep -rn normalizeURI src'), read('links')],
      [shell('mkdir -p test && ls')],
      [{ kind: 'write', file: 'test/nested.js' }],
      [shell('pytest -q tests/test_tax.py', 5)],
      [read('entities')],
      [edit('node', 0)],
    ],
    replyChars: 350,
  },
  {
    prompt: 'Review your changes once more, and tidy up whatever is left over.',
    requests: [
      [shell('git diff')],
      [shell('grep -rn sourcepos src'), read('escape')],
      [edit('blocks', 2)],
      [edit('parser', 3)],
      [shell('grep -rl unescapeString src')],
      [edit('walker', 0)],
    ],
    replyChars: 700,
  },
  {
    prompt: 'Run all the tests and tell me what goes into the release.',
    requests: [
      [shell('npx vitest run', 75)],
      [read('version')],
      [shell('wc -l src/*.js')],
      [shell('uname -s')],
      [shell('git log --stat')],
    ],
    replyChars: 550,
  },
];

/** The median subagent made 18 calls. Its requests were not recorded, so three calls in each is an assumption. */
export const SUBAGENT_REQUESTS: Action[][] = [
  [shell('find src -name "*.js"'), shell('grep -rl listData src'), read('index')],
  [read('lists'), read('blocks'), read('options')],
  [shell('grep -rn listData src'), shell('grep -rnE "offset|this.pos" src'), read('parser')],
  [read('node'), read('walker'), read('render')],
  [shell('grep -rn sourcepos src'), read('links'), read('entities')],
  [shell('grep -rn normalizeURI src'), read('escape'), read('version')],
];
