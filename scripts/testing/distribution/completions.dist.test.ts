import { describe, expect, test } from 'vitest';
import { SUBCOMMANDS } from '../../../installer/commands/index.ts';
import { makeSandbox } from '../rig/sandbox.ts';
import { shellTool } from './places.ts';

/** Zsh completes only on a terminal, so a second one is typed into, with a `compadd` that also prints its matches. */
const ZSH_SETUP = `autoload -U compinit; compinit -u -D; unsetopt auto_list; source ~/script
compadd() {
  if [[ \${@[1,(i)(-|--)]} == *-(O|A|D)\\ * ]]; then builtin compadd "$@"; return; fi
  local -a found; builtin compadd -O found "$@"; print -rl -- $found >> ~/found; builtin compadd "$@"
}
offer() { zle complete-word; exit }
zle -N offer; bindkey '^I' offer; PS1='ready> '`;
const ZSH = `zmodload zsh/zpty; : > ~/found; zpty inner zsh -i; zpty -r inner seen '*ready> *'
zpty -w -n inner "$1"$'\\t'; zpty -r inner > /dev/null; cat ~/found`;
const BASH = `source ~/script; read -ra COMP_WORDS <<<"$1"; [[ $1 == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); $(complete -p tersel | cut -d' ' -f3); printf '%s\\n' "\${COMPREPLY[@]}"`;

const SHELLS = {
  bash: (line) => ['bash', '-c', BASH, 'bash', line],
  zsh: (line) => ['zsh', '-fc', ZSH, 'zsh', line],
  fish: (line) => ['fish', '--no-config', '-c', 'source ~/script; complete -C $argv[1] | cut -f1', line],
};

describe.each(Object.entries(SHELLS))('%s', (shell, argvFor) => {
  test.each([
    ['tersel ', SUBCOMMANDS.map(({ name }) => name)],
    ['tersel list --conv', ['--conversations']],
    ['tersel unin', ['uninstall']],
    ['tersel --dry', ['--dry-run']],
    ['tersel --only cop', ['copilot', 'copilot-cli']],
    ['tersel --json uninstall --pu', ['--purge']],
    ['tersel update --pu', []],
    ['tersel completions ', ['bash', 'fish', 'zsh']],
    ['tersel reduce my', ['my build.log']],
  ])('completes "%s"', (line, expected) => {
    const box = makeSandbox();
    box.write('script', box.tersel(['completions', shell]).stdout);
    box.write('.zshrc', ZSH_SETUP);
    box.write('app/my build.log', '');
    const { stdout, stderr, error } = box.run(argvFor(line), { env: { PATH: '/usr/bin:/bin', TERM: 'xterm' } });
    expect(error, `${shell} must be installed`).toBeUndefined();
    const offered = new Set(stdout.replaceAll('\\', '').split('\n').filter(Boolean));
    expect([[...offered].sort(), stderr]).toEqual([expected.toSorted(), '']);
  });
});

test('the bash script passes shellcheck', () => {
  const box = makeSandbox();
  const input = box.tersel(['completions', 'bash']).stdout;
  expect(box.run([shellTool('shellcheck'), '--shell=bash', '-'], { input })).toMatchObject({ status: 0, stdout: '' });
});
