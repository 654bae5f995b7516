import * as z from 'zod';
import {
  batchSettingFields,
  checkReducerRange,
  environment,
  firstSet,
  jobSettingFields,
  toBatchSettings,
  toJobSettings,
} from '../batch/settings.ts';
import { splitWords } from '../batch/words.ts';
import { InputError } from '../errors.ts';
import { anyText, boolean, choice, duration, field, integer, oneOrList, reporting, text } from '../input/fields.ts';
import { configDefaults as defaults } from './defaults.ts';
import { sshFields } from './ssh.ts';
import { eventKinds, type Notifier, type Policy } from './types.ts';

/** The message never repeats the address, which can hold a token. */
function checkUrl(typed: string): string {
  if (/^https?:\/\/\S+$/i.test(typed) && URL.canParse(typed)) return typed;
  throw new InputError('not a web address; write it as http://host:port or https://host:port');
}

/** Takes `host:8088` as *-site.xml has it, and an address copied from the browser. */
const serverUrl = field((typed) => {
  const url = new URL(checkUrl(/^[^/]+:\d+\/?$/.test(typed) ? `http://${typed}` : typed));
  if (url.username) throw new InputError('a login in the address is not supported; set hadoop.user or hadoop.kerberos');
  return url.origin + url.pathname.replace(/\/((ws\/v1|cluster|jobhistory)(\/.*)?)?$/, '');
});

const restLogin = z
  .strictObject({
    principal: text.optional().describe('The principal for REST calls.'),
    keytab: text.optional().describe('Its keytab. Without one, the current ticket cache is used.'),
  })
  .refine(({ principal, keytab }) => principal || !keytab, 'a keytab needs a principal:; add it');

const hadoop = z.strictObject({
  conf_dir: text.optional().describe('Where `*-site.xml` is read on this machine. Default: `$HADOOP_CONF_DIR`.'),
  resource_managers: oneOrList(serverUrl)
    .optional()
    .describe('Web addresses; list both of an HA pair. Default: discovered.'),
  job_history: serverUrl.optional().describe("The JobHistory server's web address. Default: discovered."),
  user: text
    .optional()
    .describe("Whose jobs these are in YARN. Default: the principal's short name, else the SSH user, else you."),
  queue: text.optional().describe("The queue of jobs that name none. Default: the site's."),
  ca_file: text.optional().describe('PEM certificates of a private CA, for HTTPS.'),
  kerberos: z
    .union([boolean, restLogin])
    .optional()
    .describe('`true` to use the current ticket cache, or the keys below.'),
  count_vcores: boolean.prefault('false').describe('Set it if the scheduler counts vcores as well as memory.'),
  timeout: duration({ min: 0.001, max: 3600 }).prefault(defaults.hadoopTimeout).describe('For each REST call.'),
});

const launch = z.strictObject({
  hadoop: text
    .optional()
    .describe('The `hadoop` command. Its directory goes first on `PATH`. Default: found on `PATH`.'),
  conf_dir: text.optional().describe("The jobs' `HADOOP_CONF_DIR`."),
  env_file: text.optional().describe('A script that is sourced before every command.'),
  env: environment(anyText).optional().describe('Environment variables for every command.'),
  run_dir: text
    .prefault(defaults.runDir)
    .describe("Holds each attempt's logs and status. Relative to the launch user's home."),
  kerberos: z
    .strictObject({
      principal: text.describe('The principal that jobs run as.'),
      keytab: text.describe('Its keytab, on the edge node.'),
    })
    .optional()
    .describe('Gets tickets for jobs from a keytab.'),
  max_running: integer({ min: 1, max: 10_000 })
    .prefault(defaults.maxRunning)
    .describe('The most drivers alive at once.'),
  ssh: sshFields.optional().describe('Launch on an edge node. Without it, jobs are launched on this machine.'),
});

const policy = z
  .strictObject({
    match: z
      .strictObject({
        batch: text.optional().describe('A glob for batch names. Default: all.'),
        job: text.optional().describe('A glob for job names. Default: all.'),
      })
      .prefault({}),
    ...batchSettingFields.shape,
    ...jobSettingFields.shape,
  })
  .transform(
    reporting((typed): Policy => ({
      match: typed.match,
      ...firstSet([toBatchSettings(typed)]),
      ...checkReducerRange(firstSet([toJobSettings(typed)])),
    })),
  );

const notifier = z
  .strictObject({
    on: oneOrList(choice(eventKinds, 'event')).prefault(defaults.notifyOn).describe('The events to report.'),
    command: z
      .union([field(splitWords), z.array(anyText)])
      .optional()
      .describe('A command to run: one line, or a list of words.'),
    webhook: field(checkUrl).optional().describe('An address to POST to, instead of `command`.'),
  })
  .transform(
    reporting(({ on, command, webhook }): Notifier => {
      if (command?.[0] && !webhook) return { on, command };
      if (webhook && !command) return { on, webhook };
      throw new InputError('give either command: or webhook:');
    }),
  );

const agent = z.strictObject({
  poll: duration({ min: 0.01, max: 3600 }).prefault(defaults.poll).describe('How often the agent looks for work.'),
  gather: duration().prefault(defaults.gather).describe('How long a new arrival waits for others to be ordered with.'),
  max_wait: duration()
    .prefault(defaults.maxWait)
    .describe('After this wait, a ready job goes ahead of later arrivals.'),
  start_grace: duration()
    .prefault(defaults.startGrace)
    .describe('A scheduled batch with nothing launched by then raises `not-started`.'),
});

const web = z.strictObject({
  enabled: boolean.prefault('true').describe('Whether the agent serves its read-only page.'),
  host: text.prefault(defaults.webHost).describe('The address to listen on.'),
  port: integer({ min: 0, max: 65_535 }).prefault(defaults.webPort).describe('The port to listen on.'),
  allowed_hosts: oneOrList(text).optional().describe('Other host names that the page may be reached by.'),
});

const log = z.strictObject({
  level: choice(['error', 'warn', 'info', 'debug'], 'log level')
    .prefault(defaults.logLevel)
    .describe("Of the agent's log."),
});

// The floor catches `30` meant as days and `6m` meant as months, before either deletes anything.
const keepFor = duration({ min: 3600 });
const retention = z.strictObject({
  logs: keepFor.prefault(defaults.keepLogs).describe('How long logs and run directories are kept.'),
  history: keepFor.prefault(defaults.keepHistory).describe('How long past runs and profiles are kept.'),
});

export const configFields = z.strictObject({
  state_dir: text.prefault(defaults.stateDir).describe("Holds the store and the agent's log."),
  spool_dir: text.optional().describe('Batch files dropped here are submitted. Default: `spool` in `state_dir`.'),
  batches: oneOrList(text).optional().describe('Batch files, or directories of them, to schedule and to find by name.'),
  hadoop: hadoop.prefault({}),
  launch: launch.prefault({}),
  policies: z.array(policy).optional().describe('Settings for the batches and jobs that match.'),
  notify: z.array(notifier).optional().describe('Where events are reported.'),
  agent: agent.prefault({}),
  web: web.prefault({}),
  log: log.prefault({}),
  retention: retention.prefault({}),
});
