import { InputError } from '../errors.ts';
import { splitList } from './reply.ts';
import { type Properties, setting, type Site } from './site.ts';

interface WebServer {
  /** Where its `webapp.address` and `address` settings are. */
  prefix: string;
  /** Ends the name of each setting of one ResourceManager among several. */
  suffix: string;
  policyName: string;
  ports: { http: number; https: number };
}

function splitAddress(address: string | undefined): { host?: string; port?: string } {
  const [, host, port] = /^(?:https?:\/\/)?(.*?)(?::(\d+))?\/?$/.exec(address ?? '') ?? [];
  // A wildcard says where the server listens and not where it is.
  return { host: host && !['0.0.0.0', '[::]'].includes(host) ? host : undefined, port };
}

function webUrl(properties: Properties, { prefix, suffix, policyName, ports }: WebServer): string {
  const scheme = setting(properties, policyName)?.toUpperCase() === 'HTTPS_ONLY' ? 'https' : 'http';
  const webName = scheme === 'https' ? 'webapp.https.address' : 'webapp.address';
  const addresses = [webName, 'hostname', 'address', 'webapp.address'].map((name) =>
    splitAddress(setting(properties, `${prefix}.${name}${suffix}`)),
  );
  const host = addresses.find((address) => address.host)?.host ?? 'localhost';
  const url = `${scheme}://${host}:${addresses[0]?.port ?? ports[scheme]}`;
  if (URL.canParse(url) && !url.includes('${')) return url;
  throw new InputError(
    `the site files give "${url}" for ${prefix}.${webName}${suffix}, which is no address; ` +
      "mend it, or give the address in warpbeam's config",
  );
}

export function discoverResourceManagers({ properties, hasYarnSite }: Site): string[] {
  if (!hasYarnSite) return [];
  const isHighlyAvailable = setting(properties, 'yarn.resourcemanager.ha.enabled')?.toLowerCase() === 'true';
  const ids = isHighlyAvailable ? splitList(setting(properties, 'yarn.resourcemanager.ha.rm-ids') ?? '') : [];
  return (ids.length > 0 ? ids.map((id) => `.${id}`) : ['']).map((suffix) =>
    webUrl(properties, {
      prefix: 'yarn.resourcemanager',
      suffix,
      policyName: 'yarn.http.policy',
      ports: { http: 8088, https: 8090 },
    }),
  );
}

export function discoverJobHistory({ properties }: Site): string | undefined {
  const prefix = 'mapreduce.jobhistory';
  if (!setting(properties, `${prefix}.webapp.address`, `${prefix}.webapp.https.address`, `${prefix}.address`)) return;
  const ports = { http: 19888, https: 19890 };
  return webUrl(properties, { prefix, suffix: '', policyName: `${prefix}.http.policy`, ports });
}
