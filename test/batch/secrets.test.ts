import { expect, test } from 'vitest';
import { maskSecrets, maskStep, secretValues } from '../../src/batch/secrets.ts';

test.each([
  ['-Dfs.s3a.secret.key=abc/+= in', '-Dfs.s3a.secret.key=*** in'],
  ['-D fs.azure.account.key.a.blob.net=abc', '-D fs.azure.account.key.a.blob.net=***'],
  ['sqoop --password abc --table t', 'sqoop --password *** --table t'],
  ['AWS_SECRET_ACCESS_KEY="a b" run', 'AWS_SECRET_ACCESS_KEY=*** run'],
  ["run '-Ddb.password=a b' x", "run '-Ddb.password=***' x"],
  ['mysql://me:p@ss@db/x', 'mysql://me:***@db/x'],
  ['s3n://KEY:ab/cd@bucket/x', 's3n://KEY:***@bucket/x'],
  ['jdbc:oracle:thin:me/abc@db', 'jdbc:oracle:thin:me/***@db'],
  ['jdbc:x://db?password=abc&user=me', 'jdbc:x://db?password=***&user=me'],
  ['jdbc:x://db;PWD=abc;user=me', 'jdbc:x://db;PWD=***;user=me'],
  ['{"api_key": "a b", "n": 1}', '{"api_key": ***, "n": 1}'],
  ['mysqldump -h db -pabc sales; mkdir -pv out', 'mysqldump -h db -p*** sales; mkdir -pv out'],
  [
    'beeline -u "jdbc:hive2://h/;ssl=true" \\\n -p "a b" -f x',
    'beeline -u "jdbc:hive2://h/;ssl=true" \\\n -p *** -f x',
  ],
  ['sshpass -p abc ssh -p 22 h', 'sshpass -p *** ssh -p 22 h'],
  ['curl -s -u "me:abc" https://h/', 'curl -s -u "me:***" https://h/'],
  ['curl -H "Authorization: Bearer abc" h', 'curl -H "Authorization: Bearer ***" h'],
])('%s is masked', (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
  expect(maskSecrets(masked)).toBe(masked);
});

test('ordinary text is left alone', () => {
  const text =
    'hdfs://nn:8020/user/a@b --password-file /p -Dkey=1 --bypass x PWD=/home Submitting tokens for job: job_1_2';
  expect(maskSecrets(text)).toBe(text);
});

test('a step is one quoted line, with whole values hidden', () => {
  const words = ['run', 'a b', '-Ddb.password=two words', '--token', "it's", 'x\ny'];
  expect(maskStep({ kind: 'command', words })).toBe("run 'a b' -Ddb.password=*** --token *** 'x y'");
  expect(maskStep({ kind: 'shell', script: 'a \\\n  --password x\nb\n' })).toBe('a --password ***; b');
});

test.each([
  [['mysql', '-h', 'db', '-pa b;c', 'sales'], 'mysql -h db -p*** sales'],
  [['beeline', '-u', 'h;ssl', '-p', 'a b'], "beeline -u 'h;ssl' -p ***"],
  [['curl', '--user', 'me:a b', 'h'], 'curl --user me:*** h'],
  [['mysql', '-p', 'sales'], 'mysql -p sales'],
  [['hadoop', 'fs', '-mkdir', '-p', '/dw/mysql'], 'hadoop fs -mkdir -p /dw/mysql'],
])('the one-letter options of %j are read by their program', (words, shown) => {
  expect(maskStep({ kind: 'command', words })).toBe(shown);
});

test('the values themselves are listed, longest first', () => {
  const step = { kind: 'shell', script: 'a --password "in script" --token $TOKEN' } as const;
  const env = { DB_PASSWORD: 'from the env', URL: 'x://me:in-url@h', USE_TOKEN: 'true', OTHER: 'plain' };
  expect(secretValues({ step, env })).toEqual(['from the env', 'in script', 'in-url']);
});
