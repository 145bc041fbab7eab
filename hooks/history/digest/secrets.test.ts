import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { findSecrets, maskSecrets } from './secrets.ts';

// The tokens are put together here, so that no scanner takes this file for a leak.
const token = (prefix) => `${prefix}${'aB3'.repeat(12)}`;
const KEY = ['-----BEGIN RSA PRIVATE', 'KEY-----'].join(' ');

test.each([
  ['DB_PASSWORD=fake123 ./deploy --token fake456', 'DB_PASSWORD=*** ./deploy --token ***'],
  ['export AWS_SECRET_ACCESS_KEY="a b c"; run', 'export AWS_SECRET_ACCESS_KEY="***"; run'],
  ['STRIPE_KEY=abcdef PGPASSWORD=hunter psql', 'STRIPE_KEY=*** PGPASSWORD=*** psql'],
  ["$env:API_TOKEN = 'abcdef'", "$env:API_TOKEN = '***'"],
  ['{"apiKey": "abcdef", "user": "ann"}', '{"apiKey": "***", "user": "ann"}'],
  ['-d "{\\"password\\":\\"abcdef\\"}"', '-d "{\\"password\\":\\"***\\"}"'],
  ['DB_PASS=hunter login --pass hunter', 'DB_PASS=*** login --pass ***'],
  ['client_secret: abcdef', 'client_secret: ***'],
  ["deploy --api-key=abcdef --password 'a b'", "deploy --api-key=*** --password '***'"],
  [
    'curl -H "Authorization: Basic YW5uOng=" -H \'X-Api-Key: abcdef\'',
    'curl -H "Authorization: Basic ***" -H \'X-Api-Key: ***\'',
  ],
  ['Cookie: a=bcdef; session=xyz', 'Cookie: ***'],
  ['psql postgres://ann:hunter@db:5432/shop', 'psql postgres://ann:***@db:5432/shop'],
  ['git clone https://ann:hunt…', 'git clone https://ann:***…'],
  [
    'curl "https://h/x?access_token=abcdef&page=2&sig=abcdefghij"',
    'curl "https://h/x?access_token=***&page=2&sig=***"',
  ],
  ['curl -u ann:hunter h; mysql -u root -phunter shop', 'curl -u ann:*** h; mysql -u root -p*** shop'],
  ...['ghp_', 'sk-ant-', 'xoxb-', 'glpat-', 'AIza', 'eyJ'].map((prefix) => [`use ${token(prefix)} now`, 'use *** now']),
  [
    `${KEY}\n${token('')}\n${token('')}\n-----END RSA PRIVATE KEY-----\ndone`,
    `${KEY}***-----END RSA PRIVATE KEY-----\ndone`,
  ],
  [`${KEY} ${token('')}…\nnext line`, `${KEY}***\nnext line`],
  ['./deploy --token fake456 -> bad key fake456', './deploy --token *** -> bad key ***'],
])('%s is masked', (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
});

test.each([
  'DB_PASSWORD_PROD=¤ SECRET_KEY_BASE=¤ GH_PAT=¤',
  "DB_PASSWORD='¤(x)' API_TOKEN='$¤!' DB_PASSWORD=ab,¤",
  ['API_TOKEN=$', '{API_TOKEN:-¤}'].join(''),
  'https://¤abcdef0123456789@git.test/r postgres://bob:a@¤@db/app postgres://bob:a/¤@db/app',
  "curl -H 'Cookie: a=1; sid=¤' -b 'session=¤'",
  'aws configure set aws_secret_access_key ¤; npm config set //r.test/:_authToken ¤; set -x API_TOKEN ¤',
  'mongosh -u bob -p ¤; az login -u bob -p ¤; sqlcmd -U sa -P ¤',
  'keytool -storepass ¤; openssl rsa -passin pass:¤',
  'echo ¤ | docker login -u bob --password-stdin',
  "ALTER USER bob WITH PASSWORD '¤'; <password>¤</password>",
  'gh secret set DB --body ¤; kubectl create secret generic s --from-literal=db=¤',
  'client-key-data: ¤\n- name: DB_PASSWORD\n  value: ¤\nmachine h login bob password ¤',
  'token: ¤ auth=¤',
  '**Password:** `¤`; API key: ¤; Password for the prod db: ¤; | password | ¤ |; DB_PW=¤',
  `define('DB_PASSWORD', '¤'); env["API_KEY"] = "¤"; apiKey: string = "¤"; setPassword("¤"); key="ApiKey" value="¤"`,
  'curl -u bob:¤; curl --user bob:¤; redis-cli -a ¤; mysql -p¤; GH_PAT=¤; deploy_key: ¤',
  'https://h/x?code=a¤; https://h/x?X-Amz-Signature=a¤; Bearer ¤; IDENTIFIED BY "¤"',
  'password     = ¤; Password:\t¤; password: `¤`',
  '7\t- name: DB_PASSWORD\r\n8\t  value: ¤',
  'The password is ¤.; the API key for the staging server is `¤`; set the admin password to **¤**; with password ¤',
])('no value is left in %s', (template) => {
  let count = 0;
  // Each value differs, so that none is masked for being known from another place.
  const text = template.replace(/¤/g, () => `Fake${count++}Z9`);
  expect(maskSecrets(text)).not.toContain('Fake');
  // A value is learned only from the lines that a cue picks, so each setting stands on a line of its own here.
  const learned = findSecrets(text.replace(/(?<!=1); /g, '\n')).join(' ');
  for (const value of text.match(/Fake\d+Z9/g)) expect(learned).toContain(value);
});

test.each([
  'cargo test auth::token::refresh_works',
  'Fix auth: login fails. SyntaxError: Unexpected token: identifier',
  'Add a --token flag and a --password option. Use Bearer authentication',
  'const token = await read(user); password = form.password; if (token == null)',
  'input_token=350 token: 12000 pass=12 PWD=/home/dev/app TOKEN_FILE=a.txt',
  'sort --key=2; cache_key=users-v2 primary_key=id {credentials: "include"}',
  'http://localhost:3000/@scope/name',
  'max_tokens=4096 and 212 passed',
  'const token = readToken(path);',
  'password: string; API_TOKEN=$API_TOKEN',
  'git commit -m "Fix the token refresh" --author ann',
  'http://localhost:3000/login and docker run -u 1000:1000 -p 80:80',
  'src/auth/token.ts:12: task-runner-settings 1a2b3c4',
  '--- PASS: TestCart and bypass=always',
  'The password is wrong, the token is base64 encoded, and the secret is `config.secret`.',
  'cache_key: deps/ubuntu22, build_key: linux-arm64-node20',
  'API_TOKEN= npm test',
  'SECRET_MANAGER_REGION=us-east-1 TOKEN_EXPIRY=3600',
  'git push -u origin:main; git switch sk-1234-fix-login; docker run -u node:node app',
  'The token is read in getS3BucketV2Url since 9f8e7d6c5b4a3f2e. **Password:** required',
  'Fix the password `reset` flow',
  'password: %s, API_TOKEN=%API_TOKEN%, and the password: it fails',
])('%s stays', (text) => {
  expect(maskSecrets(text)).toBe(text);
});

const VIEWS = {
  plain: (line) => line,
  'CRLF endings': (line) => `${line}\r`,
  'numbers and tabs': (line, at) => `${at + 9}\t${line}`,
  'padded numbers': (line, at) => `${String(at + 99).padStart(6)}→${line}`,
  'numbers and bars': (line, at) => `${at + 9} | ${line}`,
  'search hits': (line, at) => (at ? `k8s/db-1.yml-${at + 9}-${line}` : `k8s/db-1.yml:9:${line}`),
  'search hits without numbers': (line, at) => `db.yml${at ? '-' : ':'}${line}`,
  'added lines': (line) => `+${line}`,
  'a changed value': (line, at) => (at ? '+' : ' ') + line,
  "a container's log": (line) => `web-1  | ${line}`,
  comments: (line) => `# ${line}`,
};

test.for(Object.keys(VIEWS))('a value on the next line is read in %s', (name) => {
  const show = (text) => `${text.split('\n').map(VIEWS[name]).join('\n')}\n`;
  for (const template of [
    'password:\n  ¤\nuser: ann',
    '  - db_password: # rotated\n\n      # ask Ann\n      ¤ # since May\n    user: ann',
    'api_key: >-\n  ¤\n  ¤\nregion: west2',
    'db:\n  secret: !!binary |2\n    ¤\n  host: db01',
    '"clientSecret":\n"¤",\n"user": "ann"',
    'password =\n    ¤\nuser = ann',
    'token = """\n¤\n¤"""\nuser = "ann"',
    'const apiKey =\n  "¤";',
    'Here is the password:\n\n```\n¤\n```',
  ]) {
    const values = [];
    const text = show(template.replace(/¤/g, () => `Plum${values.push(`Plum${values.length + 1}7tree`)}7tree`));
    expect(maskSecrets(text)).toBe(show(template.replaceAll('¤', '***')));
    expect(findSecrets(text)).toEqual(values);
  }
  for (const text of [
    'password:\n  minLength: 12\n  rotation: monthly90',
    'password:\nusername: admin2024',
    '  password: |\n  username: admin2024',
    'password =\nhost=db2024',
    'password =\n[server2024]',
    'secret:\n  - volume2024',
    '"password":\n{ "type": "string" }',
    'password:\n    The one that the user typed.',
    'password:\n  z.string().min(8),',
    'if not password:\n    raise Missing2024',
    'Enter password:\nWelcome to MySQL 8',
    'cache_key: >-\n  deps-ubuntu22',
  ].map(show))
    expect([maskSecrets(text), findSecrets(text)]).toEqual([text, []]);
});

test.each([
  ['BACKUP_PASSPHRASE="velvet otter on ice"', 'velvet otter on ice'],
  ['BACKUP_PASSPHRASE=velvet otter on ice', 'velvet otter on ice'],
  ['password: velvet otter climbs ladders', 'velvet otter climbs ladders'],
  ['DB_PASSWORD=velvet-otter-ladder', 'velvet-otter-ladder'],
  ['DB_PASSWORD=velvetotterladder', 'velvetotterladder'],
  ['password: VelvetOtterLadder', 'VelvetOtterLadder'],
  ['API_TOKEN=qZxWvKpLmRtY', 'qZxWvKpLmRtY'],
  ['password = hunter2', 'hunter2'],
  ['MAPS_KEY=plum2024tree', 'plum2024tree'],
  ['db_password_prod: "%Otter&3"', '%Otter&3'],
  ['Log in with password: hunter2, user: ann', 'hunter2'],
  ['Server=db;Password=Otter2024;', 'Otter2024'],
  ['PIN_PASSWORD=48151623', '48151623'],
  ['The wifi password is "velvet otter".', 'velvet otter'],
  ['my passphrase is velvet-otter-ladder, thanks', 'velvet-otter-ladder'],
  [JSON.stringify({ output: '1\t{\n2\t  "password":\r\n3\t    "Otter2024"' }), 'Otter2024'],
  [JSON.stringify({ output: 'A=1\nGH_PAT=Otter2024\nPASSPHRASE="velvet otter"' }), 'velvet otter'],
  ['creds are admin / Zq7vT9xLm2Kp4Rw8', 'Zq7vT9xLm2Kp4Rw8'],
  ['{\n  "name": "DB_PASSWORD",\n  "value": "Zq7vT9xLm2Kp4Rw8"\n}', 'Zq7vT9xLm2Kp4Rw8'],
  [`Send it with ${token('gsk_')}`, token('gsk_')],
  ['Cookie: theme=dark; sid=k3J9x2Qw8Lp', 'k3J9x2Qw8Lp'],
])('what %j shows is masked where it is quoted bare', (output, secret) => {
  expect(maskSecrets(`I used ${secret} there.`, findSecrets(output))).toBe('I used *** there.');
});

test.each([
  ['cache_key: deps/ubuntu22', 'deps/ubuntu22'],
  ['CACHE_KEY=9f8e7d6c5b4a', '9f8e7d6c5b4a'],
  ['STORAGE_KEY=app-state-v2', 'app-state-v2'],
  ['translation_key: "checkout.step2"', 'checkout.step2'],
  ['DB_PASSWORD=staging/python311!', 'python311'],
  ['POSTGRES_PASSWORD=postgres', 'postgres'],
  ['API_KEY=your-api-key-here', 'your-api-key-here'],
  ['{"password": "Confirm password"}', 'Confirm password'],
  ['token = parseToken2(x)', 'parseToken2'],
  ['password: string', 'string'],
  ['secret: Uint8Array;\n', 'Uint8Array'],
  ['password: SecretStr', 'SecretStr'],
  ['const password = candidate2', 'candidate2'],
  ['    secret = derived_sha256', 'derived_sha256'],
  ['    self.password = user_input2', 'user_input2'],
  ['login(password=form_value_from_request)', 'form_value_from_request'],
  ['{ apiKey: process.env.STRIPE2, token: nextValue2 }', 'process.env.STRIPE2 nextValue2'],
  ['connect({\n  secret: loadedFromVault2,\n})', 'loadedFromVault2'],
  ['private_key: keys/deploy2024.pem', 'keys/deploy2024.pem'],
  ['access_token = refreshedToken2', 'refreshedToken2'],
  ['--- PASS: TestE2E_Checkout (0.1s)', 'TestE2E_Checkout'],
  ['docker run --name mysql -p 3306:3306', '3306:3306'],
])('%j teaches no word that is masked elsewhere', (output, word) => {
  expect(maskSecrets(`Look at ${word}`, findSecrets(output))).toBe(`Look at ${word}`);
});

test.each([
  ...['a', 'A_', 'set ', 'echo ', 'a://a:', 'a-', 'token=', '--', 'a://', 'mysql ', `${KEY} `, 'Cookie: a; '],
  ...['password:\n', 'token: |\n ', 'password is ', 'password for ', 'sk-', ' ', '\n', ':', '1:', 'name: A_TOKEN\n'],
  ...['key ', 'key/a1', 'pw: ', 'git -u '],
])('%j over and over does not hang', (unit) => {
  const work = () => maskSecrets(`${unit.repeat(200_000 / unit.length)} password:\n  ${unit.repeat(500)}`);
  expect(() => runInNewContext('work()', { work }, { timeout: 20_000 })).not.toThrow();
});

test.each([
  'login with admin:Tr0ub4dor9x, then look',
  'Tr0ub4dor9x is the staging password.',
  'db.internal:5432:shop:deploy:Tr0ub4dor9x',
  'requests.get(url, auth=("bob", "Tr0ub4dor9x"))',
  '密码: Tr0ub4dor9x',
])('the password in %j is masked, and nothing else', (text) => {
  expect(maskSecrets(text)).toBe(text.replace('Tr0ub4dor9x', '***'));
  expect(maskSecrets('Whatever is the password rule here? Login with admin: please')).not.toContain('***');
});
