import { oneOf, WORD } from '../phrase.ts';

export const NEGATION = oneOf('não nunca jamais nem sem nenhum nenhuma nada ninguém evite evitar');

export const GUARDED = `${NEGATION}|${oneOf(`se caso quando enquanto exceto salvo senão somente apenas só sempre antes depois
  deve devem devemos deverá deverão deveria deveriam pode podem podemos poderá poderia possa possam precisa precisam
  precisamos precisar precisará preciso obrigatório proibido`)}`;

export const INFINITIVE = `(?!(?:qualquer|por|quer|lugar|maior|menor|melhor|pior) )(?:${WORD}(?:ar|er|ir|por)|ir|pôr|${WORD}[áêí]-l[oa]s?)`;

/** With "você", the present subjunctive is also the imperative. */
export const IMPERATIVE =
  oneOf(`abra acesse adicione ajuste analise aplique atualize avalie avise busque chame cheque coloque comece
  compile comunique configure confira confirme consulte considere corrija crie declare defina deixe descreva documente entenda
  envie escolha escreva evite execute explique faça forneça garanta gere identifique implemente inclua informe inicie instale
  leia limpe mantenha mova organize passe peça pense pergunte planeje prefira preserve priorize procure realize registre
  remova respeite responda revise rode salve separe siga tente teste trate use utilize valide veja verifique`);

/** Before these "a" is the article: the preposition would be written "à". */
export const FEMININE = `${WORD}(?:ção|são|dade|agem|ência|ância|tura|teca)|${oneOf(`api aplicação área base branch camada causa
  chamada chave classe cobertura coluna consulta conta dúvida entrada equipe escrita esteira etapa falha ferramenta fila
  interface lista lógica mudança página pasta pessoa política porta prática raiz rede regra resposta rota saída senha sintaxe
  suíte tabela tarefa tela variável nova nossa sua própria seguinte`)}`;

const NOUN =
  oneOf(`agente ambiente aplicativo arquivo arquivos assistente banco código comando comandos comentários commits
  componente componentes dados deploy diretório erro erros fluxo formato funções linter logs método modelo módulo módulos nome
  nomes números objetivo pacote padrão padrões pipeline problema processo projeto regras repositório resultado revisores
  script serviço serviços servidor sistema teste testes time tipo tipos usuário usuários valor valores variáveis`);

export const KNOWN_NOUN = `${NOUN}|${FEMININE}|${WORD}(?:ções|sões|mentos?|dades|agens|ências|dores)|noss[oa]s?|seus?|suas?`;

export const COMMON = `${KNOWN_NOUN}|${IMPERATIVE}|${GUARDED}|${WORD}mos|${oneOf(`o a os as um uma todo toda todos todas cada este esta estes
  estas esse essa esses essas isso isto nós você ele ela eles elas qualquer alguns algumas é há existe existem em no na para ao vai
  lembre-se certifique-se tenha vale note observe também por`)}`;

/** Adverbs that only add weight. */
export const STRESS =
  '(?:(?:também|muito|bastante|realmente|extremamente|absolutamente|super|bem|altamente|especialmente|particularmente) ){0,3}';
