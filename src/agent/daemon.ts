import { once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { configuredBatches } from '../batch/load.ts';
import { loadConfig } from '../config/load.ts';
import { InputError, messageOf } from '../errors.ts';
import { requestPlan } from '../store/settings.ts';
import { Agent } from './agent.ts';
import { connect } from './connect.ts';
import type { AgentContext, Connections } from './context.ts';
import type { Log } from './log.ts';
import { Scheduler } from './schedules.ts';
import { servePage } from './serve-page.ts';
import { takeSpooledFiles } from './spool.ts';

/** The agent with its schedules, spool and page, until SIGTERM or SIGINT. The caller must hold the agent lock. */
export async function runDaemon(connections: Connections, log: Log): Promise<void> {
  const batches = configuredBatches(connections.config);
  const agent = new Agent(connections, log);
  const { context } = agent;
  let scheduler = new Scheduler(context, batches);

  process.on('SIGHUP', () => {
    try {
      scheduler = reload(context);
      context.problems.clear('reload');
      log.info('reloaded the config and batches');
    } catch (error) {
      context.problems.report('reload', new Error(`the old config and batches stay in force: ${messageOf(error)}`));
    }
  });
  const told = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);

  agent.every(
    'schedules',
    () => 1,
    () => scheduler.tick(Date.now()),
  );
  agent.every(
    'spool',
    () => Math.max(1, context.config.agent.pollSeconds),
    () => takeSpooledFiles(context),
  );
  agent.startDispatching({ gather: true });
  const closePage = await servePage(agent);
  log.info(`agent started on ${context.config.stateDir}`);

  await told;
  log.info('agent stopping; running jobs carry on');
  await Promise.all([agent.stop(), closePage()]);
}

/** Everything is read and checked before anything is replaced. */
function reload(context: AgentContext): Scheduler {
  const old = context.config;
  const config = loadConfig(old.file);
  const fixed = ({ stateDir, launch, web }: typeof config): unknown => [stateDir, launch.runDir, web];
  if (!isDeepStrictEqual(fixed(config), fixed(old)))
    throw new InputError('a change to state_dir, launch.run_dir or web needs a restart');
  const batches = configuredBatches(config);
  const { cluster, launcher } = connect(context.db, config);
  requestPlan(context.db);

  if (!isDeepStrictEqual(config.launch, old.launch)) {
    context.launcher.close();
    context.launcher = launcher;
  }
  Object.assign(context, { config, cluster });
  context.log.level = config.log.level;
  return new Scheduler(context, batches);
}
