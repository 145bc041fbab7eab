import { type Phrase, swap } from '../phrase.ts';
import { INFINITIVE } from './words.ts';

const LINKS = `
  (?:a fim|com (?:o (?:objetivo|intuito|propósito|fim)|a (?:finalidade|intenção))|no intuito) de|de (?:modo|forma|maneira) a(?= ${INFINITIVE} ) > para
  para que (?:você consiga|seja possível) > para
  de (?:tal )?(?:modo|forma|maneira) que(?= (?:[a-zà-ÿ]{1,20} ){0,4}(?:possam?|sejam?|tenham?|fiquem?|consigam?) ) > para que
  (?:devido ao|pelo|por (?:causa|conta) do|em (?:virtude|razão|função) do) fato de que|tendo em vista que|levando em (?:conta|consideração) que|visto que|haja vista que|pelo simples motivo de que > pois
  (?<=, )uma vez que(?! (?:[a-zà-ÿ]{1,20} ){0,3}(?:tenha|esteja|seja|for|tiver|estiver)m? ) > pois
  apesar do fato de > apesar de
  nos casos em que|n(?:as|a) situaç(?:ões|ão) em que|em (?:casos|situações) (?:em que|onde|nas quais|nos quais)|no momento em que > quando
  se por (?:acaso|algum motivo|alguma razão) > se
  tod(?:a vez|as as vezes) (?:em )?que > sempre que
  (?:no que (?:diz respeito|tange|concerne)|com relação|em relação|com respeito) (?<k>a|à|ao|às|aos) > quanto $
  a respeito de|acerca de > sobre
  (?:por meio|através|por intermédio) d(?:e|[oa]s?)(?: (?:uso|utilização) d(?:e|[oa]s?))? > via
  com (?:o (?:uso|auxílio)|a (?:ajuda|utilização)) d(?:e|[oa]s?)|(?:juntamente|em conjunto) com > com
  (?<!(?:está|estão|estar|esteja|estejam|estiver|estiverem) )(?:de acordo|em conformidade) com > conforme
  ao invés (?<k>de|d[oa]s?|disso) > em vez $
  em (?:virtude|razão|decorrência) de > devido a
  por parte d(?<k>[oa]s?) > pel$
  (?:no decorrer|ao longo) d[oa](?= (?:processo|desenvolvimento|trabalho|execução)) > durante
  com (?:a )?exceção d(?:e|[oa]s?) > exceto
  na ausência d(?:e|[oa]s?) > sem
  para dentro d(?<k>[oa]s?) > para $
  dentro d(?<k>[oa])(?= (?:diretório|pasta|repositório|projeto|arquivo) ) > n$
  d(?:a|e) (?:forma|maneira) (?:como|pela qual)|do modo como > de como
  a (?:forma|maneira) (?:como|pela qual)|o modo como > como
  (?<=, )bem como > e
  no (?:presente momento|momento atual)|neste exato momento|nos dias de hoje|hoje em dia > agora
  em um futuro próximo > em breve
  em um momento (?:posterior|futuro)|posteriormente|logo em seguida|em seguida > depois
  n(?:a (?:grande )?(?:maioria|maior parte)) d(?:os casos|as vezes|as situações) > em geral
  em (?:alguns|certos|determinados) casos|de vez em quando|de tempos em tempos > às vezes
  por um período de(?= \\d) > por
  com (?:bastante|muita|muito|todo o|toda a|o máximo de|a máxima) (?<k>atenção|cuidado) > com $
  de (?:uma )?(?:forma|maneira) (?<k>correta|adequada|clara|direta|manual|completa|consistente|regular)(?! (?:e|ou|que) |,) > $mente
  de (?:forma|maneira) automática(?! (?:e|ou|que) |,) > automaticamente`;

const AMOUNTS = `
  (?:uma (?:grande|enorme) quantidade|um (?:grande|enorme) (?:número|volume)) de(?= [a-zà-ÿ]{1,20}(?:as|ções|dades) ) > muitas
  (?:uma (?:grande|enorme) quantidade|um (?:grande|enorme) (?:número|volume)) de(?= [a-zà-ÿ]{1,20}(?:os|ores|testes) ) > muitos
  uma (?:série|variedade|grande variedade|ampla gama) de(?= [a-zà-ÿ]{1,20}(?:as|ções|dades) ) > várias
  uma (?:série|variedade|grande variedade|ampla gama) de(?= [a-zà-ÿ]{1,20}(?:os|ores|testes) ) > vários
  (?:grande|imensa|esmagadora) maioria > maioria
  (?<k>tod[oa]) e qualquer > $
  (?<k>todos|todas) e quaisquer > $
  (?<k>qualquer|nenhum|algum) tipo de(?= [a-zà-ÿ]{1,20}(?:o|ema|or)[\\s.,]) > $
  qualquer tipo de > qualquer
  já (?<k>existentes?) > $
  (?<k>nesses|nestes) casos (?:específicos|em particular) > $ casos
  período de tempo > período
  (?:única e exclusivamente|exclusivamente apenas) > exclusivamente
  (?<k>fácil|fáceis) de (?:ler e (?:de )?entender|se entender|compreender) > $ de entender`;

/** A noun made from a verb, as in "realizar a instalação de", and that verb's infinitive and imperative. */
const NOUNS = `instalação instalar instale, execução executar execute, verificação verificar verifique, validação validar valide,
  criação criar crie, atualização atualizar atualize, configuração configurar configure, revisão revisar revise,
  análise analisar analise, leitura ler leia, remoção remover remova, alteração alterar altere, implementação implementar implemente,
  correção corrigir corrija, formatação formatar formate, documentação documentar documente, geração gerar gere,
  acompanhamento acompanhar acompanhe, envio enviar envie, tratamento tratar trate, uso usar use, utilização usar use`;

const lightVerbs = (): string =>
  NOUNS.split(',')
    .map((row) => row.trim().split(' '))
    .flatMap(([noun, infinitive, imperative]) => [
      `(?:realizar|fazer|efetuar) (?:[oa] |uma? )?${noun} d(?:e|[oa]s?) > ${infinitive}`,
      `(?:realize|faça|efetue) (?:[oa] |uma? )?${noun} d(?:e|[oa]s?) > ${imperative}`,
    ])
    .join('\n');

const ACTIONS = `
  faz uso d(?:e|[oa]s?) > usa
  fazemos uso d(?:e|[oa]s?) > usamos
  fazendo uso d(?:e|[oa]s?) > usando
  utiliz(?<k>ar|e|em|a|am|amos|ando|ad[oa]s?) > us$
  dar uma (?:boa |rápida )?olhada (?:em|n[oa]s?) > ver
  dê uma (?:boa |rápida )?olhada (?:em|n[oa]s?) > veja
  levar em (?:conta|consideração) > considerar
  leve em (?:conta|consideração) > considere
  entrar em contato com > contatar
  entre em contato com > contate
  tomar uma decisão > decidir
  (?:fazer|realizar|efetuar) (?:qualquer |quaisquer |uma |alguma )?(?:alteraç(?:ão|ões)|mudanças?|modificaç(?:ão|ões)) (?:em|n[oa]s?) > alterar
  (?:faça|realize|efetue) (?:qualquer |quaisquer |uma |alguma )?(?:alteraç(?:ão|ões)|mudanças?|modificaç(?:ão|ões)) (?:em|n[oa]s?) > altere
  (?<!não )(?:é capaz|tem a capacidade) de > pode
  (?<!não )(?:são capazes|têm a (?:capacidade|possibilidade)) de > podem
  (?:seja capaz|tenha a (?:capacidade|possibilidade)) de > possa
  (?:sejam capazes|tenham a (?:capacidade|possibilidade)) de > possam
  (?:é|fica) (?:[oa] )?responsável por(?= ${INFINITIVE} ) > cuida de
  (?:são|ficam) responsáveis por(?= ${INFINITIVE} ) > cuidam de
  tem (?:como|por) (?:objetivo|finalidade|propósito)|tem o (?:objetivo|propósito|intuito) de > visa
  (?:ter (?:a )?certeza|certificar-se|assegurar-se) de que > garantir que
  (?<k>está|estão|fica|ficam) (?:localizad|situad|guardad)[oa]s? > $
  estamos usando(?: atualmente)? > usamos
  antes de começar a(?= ${INFINITIVE} ) > antes de
  torna (?:muito |bem )?mais fácil(?= [oa]s? ) > facilita
  faz com que seja (?:muito )?mais fácil > facilita`;

/** Long ways to say what one or two words say. */
export const phrases = (): Phrase[] => [
  ...swap({}, LINKS),
  ...swap({}, AMOUNTS),
  ...swap({}, lightVerbs()),
  ...swap({}, ACTIONS),
];
