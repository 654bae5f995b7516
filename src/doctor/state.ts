import { statfsSync } from 'node:fs';
import { formatBytes } from '../report/format.ts';
import { agentIsRunning } from '../store/agent-lock.ts';
import { openStore } from '../store/database.ts';
import { examine, type Finding, Warning } from './finding.ts';

const nfsMagic = 0x6969;
const lowBytes = 256 * 1024 ** 2;

export function examineState(stateDir: string): Promise<Finding> {
  return examine('state directory', () => {
    const db = openStore(stateDir);
    const health = db.pragma('quick_check(1)', { simple: true }) as string;
    db.close();
    if (health !== 'ok') throw new Error(`the store in ${stateDir} is damaged (${health}); restore a backup`);
    const { type, bavail, bsize } = statfsSync(stateDir);
    if (type === nfsMagic)
      throw new Warning(`${stateDir} is on NFS, whose locks are not safe; set state_dir to a local disk`);
    const room = `${stateDir} has ${formatBytes(bavail * bsize)} free`;
    if (bavail * bsize < lowBytes) throw new Warning(`${room}; nothing is launched on a full disk, so free some space`);
    return `${room}; ${agentIsRunning(stateDir) ? 'an' : 'no'} agent is running`;
  });
}
