import type { Grammar, Offer, Option } from './grammar.ts';

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

function action(offer: Offer): string {
  if (offer === 'files') return '_files';
  return offer.length > 0 ? `(${offer.join(' ')})` : ' ';
}

/** The star lets a flag with a value be given again. */
function specs(options: Option[]): string[] {
  return options.flatMap(({ long, short, about, value }) => {
    const help = `[${about.replace(/[\\[\]]/g, '\\$&')}]`;
    if (value) return quote(`*--${long}=${help}:value:${action(value)}`);
    return [`--${long}`, ...(short ? [`-${short}`] : [])].map((spelling) => quote(spelling + help));
  });
}

export function zshScript({ options, commands }: Grammar): string {
  const described = commands.map(({ names: [name], about }) => quote(`${name}:${about}`));
  const branches = commands.map(({ names, options: own, operands }) => {
    const words = ['_arguments', ...specs(own), quote(`*:operand:${action(operands)}`)];
    return `    ${names.join('|')})\n      ${words.join(' \\\n        ')} ;;`;
  });
  return `#compdef tersel
# Completions for tersel. In ~/.zshrc, after compinit: eval "$(tersel completions zsh)"
_tersel() {
  local context state state_descr line
  local -A opt_args
  local -a names=(
    ${described.join('\n    ')}
  )
  ${['_arguments', ...specs(options), "'1:command:->name'", "'*::word:->rest'"].join(' \\\n    ')} && return
  case $state in
    name) _describe command names; return ;;
    '') return 1 ;;
  esac
  case $words[1] in
${branches.join('\n')}
  esac
}
# As a file on $fpath, this text is itself the function's first call.
if [[ $funcstack[1] == _tersel ]]; then _tersel "$@"; else compdef _tersel tersel; fi`;
}
