/**
 * Lines that released versions had in their rules. Without an install record, as in a team's file, they would be taken
 * for the user's own. Add a line here when you reword it.
 */
export const RETIRED_LINES = [
  '- Give a short answer as plain sentences, with no headings and no numbered steps.',
  '- Use whole words: shorthand saves few tokens and costs clarity.',
  '- Give more detail whenever the user asks for it.',
  'Understand the problem first. Then stop at the first rung that holds:',
  '7. Otherwise write the least code that works, with no option, layer or abstraction for a need that is not here yet.',
  'The ladder is a stop rule. Do not recite it or weigh the rungs again while reasoning.',
  '- Search for the symbol, then read that range instead of the whole file.',
  '- Narrow output at its source: a path, a test name, a quiet flag, a limit.',
  '- Do not read again what is already in context and unchanged.',
  '- A "[tersel: ...]" marker in tool output says what was left out and where the original is saved. If you need more, search that file instead of running the command again.',
  '- Use palavras inteiras: abreviar poupa poucos tokens e custa clareza.',
  '- Dê mais detalhes sempre que o usuário pedir.',
  'Entenda o problema primeiro. Depois pare no primeiro degrau que servir:',
  '7. Senão, escreva o mínimo de código que funcione, sem opção, camada ou abstração para uma necessidade que ainda não existe.',
  'A escada é uma regra de parada. Não a recite nem reavalie os degraus ao raciocinar.',
  '- Busque o símbolo e leia só aquele trecho, em vez do arquivo inteiro.',
  '- Restrinja a saída na origem: um caminho, um nome de teste, uma flag silenciosa, um limite.',
  '- Não releia o que já está no contexto e não mudou.',
  '- Um marcador "[tersel: ...]" na saída de uma ferramenta diz o que foi omitido e onde o original está salvo. Se precisar de mais, busque nesse arquivo em vez de rodar o comando de novo.',
  '- Limite cada leitura de arquivo a 1 linhas, a menos que saiba que precisa de mais.',
  '- Limite cada busca a 1 resultados, a menos que saiba que precisa de mais.',
  '- Save requests: make independent calls together, and wait for a long command instead of polling it.',
  '- Poupe requisições: faça chamadas independentes juntas, e espere um comando longo em vez de fazer polling.',
];
