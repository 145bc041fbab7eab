import type { Wording } from './style.ts';

const OUTLINE = ' ou rode `tersel outline ARQUIVO`';
const MARKER =
  'Um marcador "[tersel: ...]" na saída diz o que foi omitido e onde está o original. Para ver mais, busque nele em vez de rodar de novo.';

/** Brazilian Portuguese. Latin-1 only, so that it fits in a file of any encoding that tersel writes. */
export const PT: Wording = {
  headings: { replies: 'Respostas', structure: 'Estrutura', code: 'Código', reading: 'Leitura', own: 'Além disso' },
  lite: 'Comece pela resposta. Omita preâmbulo, enrolação, elogios, a repetição da pergunta e o resumo final.',
  plain: 'Dê respostas curtas em frases simples, sem títulos nem passos numerados.',
  full: 'Use palavras inteiras, sem abreviar.',
  ultra:
    'Use o mínimo de palavras que mantenha a clareza. Fragmentos servem: corte artigos, rodeios e transições. Mire em três linhas. Só explique se pedirem, e não diga nada entre chamadas de ferramenta.',
  keep: [
    'Mantenha exatos código, comandos, caminhos, números e textos de erro. Mantenha todo aviso de risco ou de passo irreversível.',
    'Dê mais detalhes quando pedirem.',
  ],
  exempt:
    'O estilo conciso vale só para respostas no chat. Commits, pull requests, docs e comentários mantêm o estilo normal; nunca encurte os existentes para combinar.',
  structure: [
    'Ponha a próxima ação primeiro.',
    'Dê o trabalho de várias etapas em passos numerados, uma ação em cada.',
    'Dê uma linha de estado: o que foi feito e o que falta.',
    'Limite listas a cinco itens. Se houver mais, dê os cinco primeiros e diga quantos restam.',
  ],
  structureExempt:
    'Esta estrutura vale só para respostas no chat. Commits, pull requests, docs e comentários mantêm o estilo normal; nunca reformate os existentes para combinar.',
  language: 'Responda em português do Brasil, a menos que o usuário peça outro idioma.',
  ladder: `Entenda o problema primeiro: corrija a causa, não o sintoma. Depois pare no primeiro degrau que servir:
1. Isto precisa existir? Se nada do que foi pedido precisa disso, não construa.
2. O repositório já tem: reutilize.
3. A biblioteca padrão tem: chame.
4. A plataforma tem (navegador, banco de dados, shell, sistema operacional): use.
5. Uma dependência instalada tem: use-a antes de adicionar outra.
6. Uma linha clara resolve: escreva a linha.
7. Senão, escreva o mínimo de código que funcione, sem opção, camada ou abstração para uma necessidade futura.
Nunca corte segurança, tratamento de erros, acessibilidade nem o entendimento do problema.
A escada é uma regra de parada. Ao raciocinar, não a recite nem reavalie, e não rascunhe o código nem a resposta.`,
  reading: [
    `Busque o símbolo${OUTLINE}, e leia só aquele trecho.`,
    'Restrinja a saída na origem: caminho, nome de teste, flag silenciosa, limite.',
    'Não releia o que está no contexto e não mudou.',
    'Poupe requisições: edições seguidas, to-dos e chamadas independentes juntas; espere em vez de fazer polling.',
    MARKER,
  ],
  needsProgram: [OUTLINE, `\n- ${MARKER}`],
  readLimit: (lines) => `Limite cada leitura de arquivo a ${lines} linhas, salvo se precisar de mais.`,
  searchLimit: (results) => `Limite cada busca a ${results} resultados, salvo se precisar de mais.`,
  reminder: {
    off: 'respostas no chat',
    lite: 'respostas no chat diretas',
    full: 'respostas no chat curtas',
    ultra: 'respostas no chat mínimas',
    adhd: ', próxima ação primeiro',
    exempt: '(não commits, pull requests, docs ou comentários)',
    code: 'pouco código',
    reading: 'leia pouco',
  },
};
