import { parseXml, XmlElement, type XmlError } from '@rgrove/parse-xml';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError, messageOf } from '../errors.ts';
import { readText } from '../input/text.ts';

/** Hadoop settings by name, as written: `${...}` is not yet expanded. */
export type Properties = Map<string, string>;

interface Property {
  name: string;
  value: string;
  final: boolean;
}

const maxIncludeDepth = 10;
const maxIncludes = 200;
/** Hadoop's own limit. */
const maxSubstitutions = 20;

const elementsOf = (parent: XmlElement): XmlElement[] => parent.children.filter((node) => node instanceof XmlElement);

function readRoot(file: string): XmlElement {
  const xml = readText(file);
  try {
    return parseXml(xml.trimStart(), { ignoreUndefinedEntities: true }).root as XmlElement;
  } catch (error) {
    const [cause] = messageOf(error).split(/ \(line|\n/);
    throw new InputError(`${cause}; mend the XML`, { file, line: (error as XmlError).line });
  }
}

function propertyOf(element: XmlElement): Property[] {
  const field = (name: string): string | undefined =>
    (elementsOf(element).findLast((child) => child.name === name)?.text ?? element.attributes[name])?.trim();
  const [name, value] = [field('name'), field('value')];
  return name && value !== undefined ? [{ name, value, final: field('final') === 'true' }] : [];
}

function readProperties(siteFile: string): Property[] {
  let includes = 0;
  function visit(element: XmlElement, file: string, depth: number): Property[] {
    if (element.name === 'property') return propertyOf(element);
    const children = elementsOf(element);
    if (element.name.endsWith(':include')) {
      if (depth >= maxIncludeDepth || ++includes > maxIncludes) {
        throw new InputError('too many nested xi:include elements; look for a file that includes itself', { file });
      }
      const included = resolve(dirname(file), (element.attributes.href ?? '').replace(/^file:(\/\/)?/, ''));
      if (children.length === 0 || existsSync(included)) return visit(readRoot(included), included, depth + 1);
    }
    return children.flatMap((child) => visit(child, file, depth));
  }
  return visit(readRoot(siteFile), siteFile, 0);
}

export interface Site {
  properties: Properties;
  hasYarnSite: boolean;
  hasMapredSite: boolean;
}

export function readSite(confDir: string | undefined): Site {
  const present = ['core', 'yarn', 'mapred'].filter((part) => confDir && existsSync(join(confDir, `${part}-site.xml`)));
  const properties: Properties = new Map();
  const finals = new Set<string>();
  for (const part of present) {
    for (const { name, value, final } of readProperties(join(confDir ?? '', `${part}-site.xml`))) {
      if (!finals.has(name)) properties.set(name, value);
      if (final) finals.add(name);
    }
  }
  return { properties, hasYarnSite: present.includes('yarn'), hasMapredSite: present.includes('mapred') };
}

function variable(properties: Properties, name: string): string | undefined {
  const [, envName, operator, fallback] = /^env\.(\w+)(?:(:?-)(.*))?$/.exec(name) ?? [];
  if (!envName) return properties.get(name);
  return (operator === ':-' ? process.env[envName] || undefined : process.env[envName]) ?? fallback;
}

/** The first of the names that is set, with `${name}` and `${env.NAME:-default}` expanded as Hadoop does. */
export function setting(properties: Properties, ...names: string[]): string | undefined {
  let value = names.map((name) => properties.get(name)).find(Boolean);
  for (let round = 0; value && round < maxSubstitutions; round++) {
    value = value.replace(/\$\{([^}$ ]+)\}/, (whole, name: string) => variable(properties, name) ?? whole);
  }
  return value;
}

export function numberSetting(properties: Properties, ...names: string[]): number | undefined {
  const value = Number(setting(properties, ...names));
  return Number.isFinite(value) && value >= 0 ? value : undefined;
}
