import type { Config } from '../config/types.ts';
import type { Cluster } from '../hadoop/types.ts';
import type { Launcher } from '../launch/types.ts';
import type { Store } from '../store/database.ts';
import type { Log } from './log.ts';
import type { Problems } from './problems.ts';

/** The store, and the two ways of reaching the cluster. */
export interface Connections {
  db: Store;
  config: Config;
  cluster: Cluster;
  launcher: Launcher;
}

/** A reload replaces fields in place, so hold on to the context and not to its parts. */
export interface AgentContext extends Connections {
  log: Log;
  problems: Problems;
}
