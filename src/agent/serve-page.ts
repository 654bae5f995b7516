import { messageOf } from '../errors.ts';
import { startWebServer } from '../web/server.ts';
import type { Agent } from './agent.ts';
import { readJobLog } from './job-logs.ts';

/** Gives the function that closes it. Jobs run whether or not the page can be served. */
export async function servePage(agent: Agent): Promise<() => Promise<void>> {
  const { context } = agent;
  const { db, config, log } = context;
  if (!config.web.enabled) return async () => {};
  try {
    const server = await startWebServer({
      db,
      config,
      readLog: (...stretch) => readJobLog(context.launcher, ...stretch),
      isHealthy: () => agent.isHealthy,
    });
    log.info(`the page is at ${server.url}; \`warpbeam ui\` prints a link with its token`);
    return () => server.close();
  } catch (error) {
    log.warn(`the page is not being served: ${messageOf(error)}`);
    return async () => {};
  }
}
