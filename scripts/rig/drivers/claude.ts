import { clientProgram, type Driver } from '../driver.ts';
import { anthropic } from '../protocols/anthropic.ts';

export const claudeDriver: Driver = {
  protocol: anthropic,
  // In manual mode without a terminal, whatever would ask for permission is refused instead.
  launch: (sandbox, url, { prompt = 'go', resume, args = [] }) => ({
    argv: [
      clientProgram('claude'),
      '-p',
      prompt,
      '--permission-mode',
      'manual',
      ...(resume ? ['--continue'] : []),
      ...args,
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'not-a-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_TMPDIR: `${sandbox.root}/tmp`,
    },
  }),
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  read: (path) => ({ tool: 'Read', input: { file_path: path } }),
};
