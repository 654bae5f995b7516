// The JSON Schemas and the manual's key tables are made from the zod schemas.
// After changing a key, rewrite them with: npx vitest run test/config/reference --update
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { batchFields, jobFields } from '../../src/batch/schema.ts';
import { batchSettingFields, jobSettingFields } from '../../src/batch/settings.ts';
import { configFields } from '../../src/config/schema.ts';
import { projectRoot } from '../support/cli.ts';

function jsonSchemaOf(schema) {
  const json = z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const { def } = zodSchema._zod;
      if (def.type === 'map')
        Object.assign(jsonSchema, { type: 'object', additionalProperties: jsonSchemaOf(def.valueType) });
    },
  });
  delete json.$schema;
  return JSON.parse(JSON.stringify(json), (_, node) => {
    const isTyped = ['integer', 'boolean'].includes(node?.type) && typeof node.default === 'string';
    return isTyped ? { ...node, default: JSON.parse(node.default) } : node;
  });
}

const code = (values) =>
  [values]
    .flat()
    .map((value) => `\`${value}\``)
    .join(', ');

function rows(node, prefix, leftOut) {
  const forms = (each) => [each, ...(each.anyOf ?? []), each.items ?? {}];
  const properties = forms(node).find((form) => form.properties)?.properties ?? {};
  return Object.entries(properties).flatMap(([key, value]) => {
    if (leftOut(prefix + key)) return [];
    const [meaning, statedDefault] = (value.description ?? '').split(/ ?Default: /);
    const choices = forms(value).find((form) => form.enum)?.enum;
    const byDefault = value.default === undefined ? (statedDefault?.slice(0, -1) ?? '') : code(value.default);
    const row = `| ${code(prefix + key)} | ${byDefault} | ${meaning}${choices ? ` One of ${code(choices)}.` : ''} |`;
    return [...(value.description ? [row] : []), ...rows(value, `${prefix}${key}${value.items ? '[]' : ''}.`, leftOut)];
  });
}

const isJobSetting = (key) => key in jobSettingFields.shape;
const isPolicySetting = (key) => isJobSetting(key) || key in batchSettingFields.shape;
const tables = {
  config: [configFields, (key) => key.includes('.jump.') || isPolicySetting(key.replace('policies[].', ''))],
  batch: [batchFields, isJobSetting],
  job: [jobFields, isJobSetting],
  settings: [jobSettingFields, () => false],
};

test.each([
  ['warpbeam', configFields],
  ['batch', batchFields],
])('config/%s.schema.json is current', async (name, fields) => {
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    ...jsonSchemaOf(fields),
    patternProperties: { '^x-': {} },
  };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    join(projectRoot, `config/${name}.schema.json`),
  );
});

test.each(['configuration', 'batches'])('docs/%s.md lists every key', async (name) => {
  const file = join(projectRoot, `docs/${name}.md`);
  const page = readFileSync(file, 'utf8').replace(/(<!-- keys: (\w+) -->).*?(?=<!-- end -->)/gs, (_, marker, table) => {
    const [fields, leftOut] = tables[table];
    return [
      marker,
      '',
      '| Key | Default | Meaning |',
      '|-|-|-|',
      ...rows(jsonSchemaOf(fields), '', leftOut),
      '',
      '',
    ].join('\n');
  });
  expect(page).toContain('<!-- keys:');
  await expect(await format(page, { parser: 'markdown', singleQuote: true, printWidth: 120 })).toMatchFileSnapshot(
    file,
  );
});
