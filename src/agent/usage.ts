import type { Application } from '../hadoop/types.ts';
import { insertRow, selectRows, type Store } from '../store/database.ts';
import type { UsageSample } from '../store/rows.ts';
import type { ClusterView } from './cluster-view.ts';

export function memoryOf(applications: Application[]): number {
  return applications.reduce((sum, { allocatedMb = 0 }) => sum + allocatedMb, 0);
}

/** Records what our jobs hold, whenever that has changed. */
export async function sampleUsage(db: Store, view: ClusterView, applications: Application[]): Promise<void> {
  const [last] = selectRows<UsageSample>(db, 'SELECT * FROM usage ORDER BY at DESC LIMIT 1');
  const containers = applications.reduce((sum, application) => sum + (application.containers ?? 0), 0);
  if (containers === (last?.containers ?? 0)) return;
  const { capacityMb, othersMb } = await view.pool(
    applications[0]?.queue ?? view.queueOf(undefined, await view.site()),
  );
  insertRow(
    db,
    'usage',
    { at: Date.now(), containers, ourMb: memoryOf(applications), othersMb, capacityMb },
    'REPLACE',
  );
}
