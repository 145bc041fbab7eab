import { aside, CLAUSE, drop, type Phrase, START, swap } from '../phrase.ts';
import { IMPERATIVE, INFINITIVE, NEGATION, STRESS } from './words.ts';

const VITAL = `(?:também )?é ${STRESS}(?:importante|importantíssimo|fundamental|essencial|crucial|imprescindível|indispensável|vital|primordial|necessário|de (?:extrema|suma|grande|fundamental) importância)`;
const WISE = `(?:(?:também )?é ${STRESS}(?:uma (?:boa|ótima) (?:ideia|prática)|recomendável|recomendado|aconselhável|preferível)|o (?:ideal|melhor|recomendado) é|recomenda-se|sugere-se)`;
const NOTICE =
  '(?:notar|observar|lembrar|ressaltar|destacar|mencionar|salientar|frisar|enfatizar|reforçar|dizer|saber|entender|ter em mente)(?: também| ainda| aqui)?';
const SURE = '(?:certifique-se|assegure-se|tenha (?:a )?certeza)';
const JOINED = `${CLAUSE}|, (?:e|mas|então|portanto) `;
const COMMAND = `${JOINED}| e |(?:${CLAUSE})sempre `;
const ADVERB = '(?:(?:sempre|nunca|não|também|jamais) )?';

/** Words that lead up to an instruction or a statement, and say nothing themselves. */
export const openers = (): Phrase[] => [
  aside(
    `deve|devem|pode|é|são|e|mas|você|${IMPERATIVE}`,
    'por favor',
    'por gentileza',
    'é claro',
    'claro',
    'na verdade',
    'de fato',
    'obviamente',
    'basicamente',
    'naturalmente',
  ),
  drop({ notAfter: 'diga|dizer|escreva', capitalise: true }, 'por (?:favor|gentileza),?', 'gentilmente'),
  drop(
    { after: START },
    '(?:basicamente|essencialmente|obviamente|claramente|naturalmente|evidentemente|sinceramente|honestamente|logicamente|claro|é claro|na verdade|na realidade|de fato|com certeza|enfim|aliás),',
    '(?:além (?:disso|do mais)|adicionalmente|ademais|outrossim|da mesma (?:forma|maneira)|do mesmo modo|nesse sentido|neste sentido),',
    '(?:em (?:outras palavras|resumo|suma|poucas palavras|essência)|resumindo|resumidamente|ou seja|n[oa] (?:fim|final) d(?:as contas|o dia)|para (?:ser (?:claro|sincero)|deixar claro|resumir)|dito de outra forma),',
    '(?:a título de (?:informação|curiosidade|lembrete)|para (?:a )?sua informação|como (?:um )?lembrete|com isso em mente|tendo isso em (?:mente|vista)),',
    'como você (?:provavelmente )?(?:já )?sabe,',
    '(?:como|conforme) (?:já )?(?:foi )?(?:mencionado|dito|citado|explicado)(?: (?:anteriormente|acima))?,',
    '(?:muito )?obrigad[oa](?: pel[ao] (?:sua |seu )?(?:atenção|ajuda|colaboração|compreensão|tempo))?[.!]',
  ),
  drop(
    { after: JOINED },
    `(?:${VITAL}|é (?:bom|interessante|válido)|(?:também )?vale(?: também)?(?: a pena)?|cabe|convém) ${NOTICE} que`,
    `(?:nós )?(?:gostaríamos de|queremos) ${NOTICE} que`,
    '(?:(?:tenha|mantenha) (?:sempre )?em mente|leve em (?:conta|consideração)|(?:esteja|fique) ciente(?: de)?|lembre(?:-se)?(?: de)?|note|observe|repare|perceba|saiba|lembrando)(?: também| ainda)?(?: de)? que',
    '(?:outro|um) (?:ponto|detalhe|aspecto) (?:muito )?importante é que',
    '(?:é (?:claro|óbvio|evidente)|a verdade é|o fato é) que',
  ),
  drop(
    { after: COMMAND, notAfter: NEGATION, before: `${ADVERB}${INFINITIVE}`, capitalise: true },
    `(?:${SURE}|lembre-se|tenha o cuidado|tome o cuidado|faça questão|trate)(?: também)? de`,
    '(?:reserve|tire|dedique) (?:um (?:tempo|momento|tempinho)|alguns minutos) para',
  ),
  drop(
    { after: JOINED, before: `${ADVERB}${INFINITIVE}`, capitalise: true },
    VITAL,
    '(?:a )?sua (?:tarefa|responsabilidade) é',
  ),
  drop(
    { after: JOINED, before: `${ADVERB}${IMPERATIVE}`, capitalise: true },
    `(?:${VITAL}|${SURE}(?: de)?|garanta|(?:nós )?(?:pedimos|solicitamos|esperamos|queremos)(?: gentilmente)?|espera-se|peço) que você`,
  ),
  ...swap({ after: COMMAND, notAfter: NEGATION }, `(?:${SURE}(?: também| sempre)?(?: de)?|assegure) que > garanta que`),
  ...swap({ after: JOINED }, `${VITAL} que > garanta que`),
  ...swap(
    { after: JOINED, before: `${ADVERB}(?:${INFINITIVE}|${IMPERATIVE})` },
    `(?:${WISE}|(?:nós )?(?:recomendamos|sugerimos|aconselhamos)(?: fortemente)?) que você > de preferência
    ${WISE} > convém
    (?:sinta-se|fique) (?:à vontade|livre) para > pode
    faça o (?:possível|máximo|seu melhor) para|esforce-se para > tente`,
  ),
  ...swap(
    { after: START },
    `(?:o motivo|a razão) (?:disso|para isso|por trás disso) é (?:que|porque)|isso (?:acontece|ocorre|é) porque > pois
    (?:por (?:esse|este) motivo|por (?:essa|esta) razão|por (?:causa|conta) disso|como (?:resultado|consequência)|consequentemente|d(?:essa|esta) (?:forma|maneira)|d(?:esse|este) modo|sendo assim|assim sendo|diante disso), > assim
    (?:no entanto|entretanto|contudo|todavia|por outro lado|dito isso|apesar disso), > mas
    antes de (?:mais nada|qualquer (?:outra )?coisa)(?=,) > antes de tudo
    em primeiro lugar|primeiramente|para começar(?=,) > primeiro
    (?:de (?:um )?modo|de (?:uma )?(?:forma|maneira)) geral,|(?:em (?:linhas|termos) gerais|como regra geral|via de regra|geralmente falando), > em geral
    para (?:fazer|conseguir) isso > para isso
    depois que isso (?:tiver sido|for|estiver) (?:feito|concluído),|depois disso, > depois
    (?:o (?:principal )?(?:objetivo|propósito|intuito)|a finalidade)(?: principal)? d(?:este|esse) (?<k>arquivo|documento|guia|projeto) é > objetivo do $:
    (?:este|esse) (?<k>arquivo|documento|guia|projeto) tem (?:como|por|o|a) (?:principal )?(?:objetivo|propósito|finalidade|intuito)(?: principal)?(?: de)? > este $ visa`,
  ),
];
