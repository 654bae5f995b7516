import * as z from 'zod';
import type { HadoopConfig } from '../config/types.ts';
import { InputError } from '../errors.ts';
import { createCapacityReader } from './capacity.ts';
import { discoverJobHistory, discoverResourceManagers } from './discovery.ts';
import { jobDefaults } from './job-defaults.ts';
import { createJobHistory } from './job-history.ts';
import { list, optionalText, text, under } from './reply.ts';
import { createResourceManager } from './resource-manager.ts';
import { json, Service } from './service.ts';
import { type Properties, readSite, type Site } from './site.ts';
import { createNegotiator } from './spnego.ts';
import { createTransport } from './transport.ts';
import type { Cluster, SiteDefaults } from './types.ts';

const serverConfReply = under('properties', list(z.object({ key: text, value: optionalText })));

/** A site may close this page, and then there is no use in asking again. */
function serverProperties(service: Service): Promise<Properties> {
  return service.ask({ path: '/conf', query: { format: 'json' } }, (reply) => {
    const rows = reply.status >= 400 && reply.status < 500 && !reply.challenged ? [] : json(serverConfReply)(reply);
    return new Map(rows.map(({ key, value }) => [key, value]));
  });
}

function createDefaultsReader(site: Site, service: Service): () => Promise<SiteDefaults> {
  let known = site.hasMapredSite && site.hasYarnSite ? jobDefaults(site.properties) : undefined;
  return async () => {
    if (known) return known;
    const fromServer = await serverProperties(service).catch(() => undefined);
    const defaults = jobDefaults(new Map([...(fromServer ?? []), ...site.properties]));
    if (fromServer) known = defaults;
    return defaults;
  };
}

/** Reads the site files. Nothing is sent until a client is used. */
export function connectCluster(config: HadoopConfig, ticketCacheDir: string): Cluster {
  const site = readSite(config.confDir);
  const urls = config.resourceManagers.length > 0 ? config.resourceManagers : discoverResourceManagers(site);
  if (urls.length === 0) {
    throw new InputError(
      `no ResourceManager address is known${config.confDir ? `, and ${config.confDir} has no yarn-site.xml` : ''}; ` +
        'set HADOOP_CONF_DIR, or hadoop.conf_dir or hadoop.resource_managers (such as http://rm-host:8088) in the config',
    );
  }
  const historyUrl = config.jobHistory ?? discoverJobHistory(site);
  const send = createTransport(config, config.kerberos && createNegotiator(config, ticketCacheDir));
  const service = new Service('ResourceManager', urls, send);
  const siteDefaults = createDefaultsReader(site, service);
  return {
    resourceManager: createResourceManager(service, createCapacityReader(service, siteDefaults, config.countVcores)),
    jobHistory: historyUrl
      ? createJobHistory(new Service('JobHistory server', [historyUrl], send), config.user)
      : undefined,
    siteDefaults,
  };
}
