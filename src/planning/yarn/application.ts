import type { PlanJob, Pool, Progress } from '../types.ts';
import { Tasks } from './tasks.ts';

/** Hadoop's `yarn.app.mapreduce.am.job.reduce.rampup.limit`. */
const rampUpLimit = 0.5;

/** Reducers that hold containers while they wait for the last map. */
interface Parked {
  count: number;
  seconds: number;
  /** When they would end if they did not have to wait. */
  earliestEnd: number;
}

/** A released MapReduce job, as the release rule and the simulator both see it. */
export class Application {
  /** `starting`: its ApplicationMaster has a container but has not asked for tasks yet. */
  stage: Progress['stage'] | 'starting' = 'client';
  stageAt = 0;
  masterMb = 0;
  /** Maps that must be done before any reducer is asked for. */
  slowStartMaps = 0;
  asksForReducers = false;
  parked: readonly Parked[] = [];

  constructor(
    readonly job: PlanJob,
    readonly maps: Tasks,
    readonly reduces: Tasks,
  ) {}

  /** As far on as the job's `progress` says, at time zero. */
  static of(job: PlanJob, pool: Pool): Application {
    const application = new Application(job, Tasks.of(job.maps, pool), Tasks.of(job.reduces, pool));
    application.masterMb = job.masterMb ?? pool.masterMb;
    if (job.progress) application.observe(job.progress, pool);
    application.slowStartMaps = Math.ceil((job.slowStart ?? pool.siteSlowStart) * application.maps.total - 1e-9);
    return application;
  }

  private observe({ stage, secondsInStage, maps, reduces }: Progress, pool: Pool): void {
    this.stage = stage;
    this.stageAt = -secondsInStage;
    if (stage !== 'running') return;
    // An ApplicationMaster that has not read its splits yet reports no tasks at all.
    if (!maps || maps.total + (reduces?.total ?? 0) === 0) {
      this.reduces.assumeRanFor(this.maps.assumeRanFor(secondsInStage, pool), pool);
      return;
    }
    // Hadoop gives the last third of a map's progress to its sort, and the first two thirds of a reducer's to its
    // copy and merge. Those steps are mostly quick.
    if (reduces) this.reduces.observe(reduces, (progress) => 3 * progress - 2, pool);
    this.maps.observe(maps, (progress) => (this.reduces.total > 0 ? 1.5 * progress : progress), pool);
    if (this.maps.done < this.maps.total) this.reduces.ending = 0;
  }

  get tasksMb(): number {
    return this.maps.running * this.maps.mb + this.reduces.running * this.reduces.mb;
  }

  /** The memory that it will hold or be asking for after the look-ahead. */
  demandMb(lookAhead: number): number {
    const { maps, reduces } = this;
    const mapsLeft = maps.leftAfter(lookAhead);
    const reducesLeft = maps.total - mapsLeft >= this.slowStartMaps ? reduces.leftAfter(lookAhead) : reduces.running;
    return this.masterMb + Math.min(mapsLeft, maps.limit) * maps.mb + Math.min(reducesLeft, reduces.limit) * reduces.mb;
  }

  get mapsWanted(): number {
    return Math.min(this.maps.waiting, this.maps.limit - this.maps.running);
  }

  /** Hadoop's ramp-up: while maps wait, reducers get a share of the job's memory that grows with the maps done. */
  reducersWanted(freeMb: number): number {
    const { maps, reduces } = this;
    if (!this.asksForReducers || reduces.waiting === 0) return 0;
    const wanted = Math.min(reduces.waiting, reduces.limit - reduces.running);
    if (maps.waiting === 0) return wanted;
    const reachMb = freeMb + this.tasksMb;
    const mapsMb = Math.min(maps.total - maps.done, maps.limit) * maps.mb;
    const budgetMb = Math.max(reachMb * Math.min(maps.done / maps.total, rampUpLimit), reachMb - mapsMb);
    return Math.min(wanted, Math.floor(budgetMb / reduces.mb) - reduces.running);
  }

  copy(): Application {
    const [maps, reduces] = [this.maps.copy(), this.reduces.copy()];
    return Object.assign(new Application(this.job, maps, reduces), this, { maps, reduces });
  }
}
