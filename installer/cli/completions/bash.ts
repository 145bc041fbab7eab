import type { Grammar, Offer, Option } from './grammar.ts';

function assign(offer: Offer): string {
  return offer === 'files' ? 'files=1' : `offers='${offer.join(' ')}'`;
}

function branch(pattern: string, options: Option[], operands: Offer): string {
  const values = options.flatMap(({ long, value }) => (value ? [`        --${long}:*) ${assign(value)} ;;\n`] : []));
  return `    ${pattern})
      case $previous:$word in
${values.join('')}        *:-*) ${assign(options.map(({ long }) => `--${long}`))} ;;
        *) ${assign(operands)} ;;
      esac ;;`;
}

/** Needs neither the bash-completion package nor a Bash newer than the 3.2 of macOS. */
export function bashScript({ options, commands }: Grammar): string {
  const names = commands.flatMap((command) => command.names);
  const offered = commands.map((command) => command.names[0]);
  return `# Completions for tersel. In ~/.bashrc: eval "$(tersel completions bash)"
_tersel() {
  local word=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD - 1]} name='' offers='' files='' one
  # Bash splits --flag=value into three words.
  if [[ $word == = ]]; then word=''; elif [[ $previous == = ]]; then previous=\${COMP_WORDS[COMP_CWORD - 2]}; fi
  for one in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $one in ${names.join('|')}) name=$one && break ;; esac
  done
  case $name in
${commands.map((command) => branch(command.names.join('|'), command.options, command.operands)).join('\n')}
${branch('*', options, offered)}
  esac
  COMPREPLY=()
  while IFS= read -r one; do COMPREPLY+=("$one"); done < <(
    if [[ $files ]]; then compgen -f -- "$word"; else compgen -W "$offers" -- "$word"; fi
  )
  if [[ $files ]]; then compopt -o filenames 2>/dev/null; fi
  return 0
}
complete -F _tersel tersel`;
}
