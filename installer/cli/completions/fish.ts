import type { Grammar, Offer, Option } from './grammar.ts';

const quote = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

function offered(offer: Offer): string {
  return offer === 'files' ? '-F' : `-f -a ${quote(offer.join(' '))}`;
}

function optionRule({ long, short, about, value }: Option): string {
  const shortForm = short ? ` -s ${short}` : '';
  const argument = value ? ` -r ${offered(value)}` : '';
  return `-l ${long}${shortForm}${argument} -d ${quote(about)}`;
}

export function fishScript({ options, commands }: Grammar): string {
  const under = (condition: string, rules: string[]): string[] =>
    rules.map((rule) => `complete -c tersel -n ${quote(condition)} ${rule}`);
  const described = commands.map(({ names: [name], about }) => `${offered([name])} -d ${quote(about)}`);
  const branches = commands.flatMap(({ names, options: own, operands }) =>
    under(`__tersel_in ${names.join(' ')}`, [offered(operands), ...own.map(optionRule)]),
  );
  return `# Completions for tersel: tersel completions fish > ~/.config/fish/completions/tersel.fish
# Whether the first subcommand on the line is one of the arguments, where "none" stands for no subcommand.
function __tersel_in
    for word in (commandline -opc)
        if contains -- $word ${commands.flatMap(({ names }) => names).join(' ')}
            contains -- $word $argv
            return
        end
    end
    contains none $argv
end
${[...under('__tersel_in none', [...described, ...options.map(optionRule)]), ...branches].join('\n')}`;
}
