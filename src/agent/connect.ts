import type { Config } from '../config/types.ts';
import { connectCluster } from '../hadoop/cluster.ts';
import { createLauncher } from '../launch/launcher.ts';
import type { Store } from '../store/database.ts';
import type { Connections } from './context.ts';

/** Nothing is contacted until it is first used. */
export function connect(db: Store, config: Config): Connections {
  return {
    db,
    config,
    cluster: connectCluster(config.hadoop, config.stateDir),
    launcher: createLauncher(config.launch),
  };
}
