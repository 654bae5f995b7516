import type { Graph } from '../graph.ts';
import { Heap } from '../heap.ts';
import { headStartSeconds, isDue } from '../release.ts';
import { recordRelease, Totals, type Candidate, type Simulation, type Timeline } from '../search/simulation.ts';
import type { PlanJob, Pool } from '../types.ts';
import { Application } from './application.ts';
import { Backlog } from './backlog.ts';
import { Cluster } from './cluster.ts';
import { isShellStep } from './pool.ts';

type Timer = { kind: 'exit'; job: PlanJob } | { kind: 'not-before'; index: number } | { kind: 'look-again' };

/** A batch as all of its simulations see it. */
export interface YarnBatch {
  jobs: PlanJob[];
  graph: Graph;
  pool: Pool;
  indexOf: Map<string, number>;
}

/** The dispatcher, releasing a batch onto a model of YARN. */
export class YarnSimulation implements Simulation {
  totals = new Totals();
  cluster: Cluster;
  private timers = new Heap<Timer>();
  private drivers = 0;

  private constructor(
    private readonly batch: YarnBatch,
    private readonly backlog: Backlog,
    private readonly timeline?: Timeline,
  ) {
    this.cluster = new Cluster(batch.pool, this.leaveCluster, timeline);
  }

  static start(batch: YarnBatch, timeline?: Timeline): YarnSimulation {
    const { jobs, graph } = batch;
    const blockers = Int32Array.from(graph.parents, (parents) => parents.length);
    const simulation = new YarnSimulation(batch, new Backlog(graph, blockers), timeline);
    jobs.forEach(({ notBeforeSeconds = 0, progress }, index) => {
      if (progress || notBeforeSeconds <= 0) return;
      blockers[index]!++;
      simulation.timers.push(notBeforeSeconds, { kind: 'not-before', index });
    });
    return simulation;
  }

  get steps(): number {
    return this.cluster.steps;
  }

  run(candidate: Candidate, pauseAt = Infinity): void {
    const { cluster, timers } = this;
    while (this.dispatch(candidate, pauseAt)) {
      if (cluster.nextEventAt > cluster.now) cluster.allocate();
      if (cluster.nextEventAt === Infinity && cluster.applications.length > 0) cluster.breakDeadlock();
      const time = Math.min(cluster.nextEventAt, timers.leastKey);
      if (time === Infinity) return;
      cluster.advanceTo(time);
      while (timers.leastKey <= time) this.ring(timers.pop());
    }
  }

  fork(): YarnSimulation {
    const fork = new YarnSimulation(this.batch, this.backlog.copy());
    fork.totals = this.totals.copy();
    fork.cluster = this.cluster.copy(fork.leaveCluster);
    fork.timers = this.timers.copy();
    fork.drivers = this.drivers;
    return fork;
  }

  /** Releases every job that is due. False when paused. */
  private dispatch({ order, jobs }: Candidate, pauseAt: number): boolean {
    const { pool } = this.batch;
    for (;;) {
      const index = this.backlog.first(order, pauseAt);
      if (typeof index !== 'number') return index !== 'paused';
      const job = jobs[index]!;
      this.cluster.steps += this.cluster.applications.length;
      const due = this.drivers < pool.maxRunning && isDue(this.cluster.applications, job, pool, this.cluster.now);
      if (!due && !job.progress) return true;
      this.backlog.takeFirst();
      this.release(job);
    }
  }

  private release(job: PlanJob): void {
    const { pool } = this.batch;
    const { now } = this.cluster;
    this.drivers++;
    this.cluster.steps += 20;
    if (this.timeline) recordRelease(this.timeline, job, now);
    if (isShellStep(job) || job.progress?.stage === 'ending') {
      const left = Math.max((job.offClusterSeconds ?? 0) - (job.progress?.secondsInStage ?? 0), 0);
      this.timers.push(now + left, { kind: 'exit', job });
      return;
    }
    const application = Application.of(job, pool);
    application.stageAt += now;
    this.cluster.add(application);
    const overlapAt = application.stageAt + headStartSeconds(pool);
    if (overlapAt > now) this.timers.push(overlapAt, { kind: 'look-again' });
  }

  private readonly leaveCluster = ({ job }: Application): void => {
    const { exitSeconds = 0 } = this.batch.pool.overheads;
    this.timers.push(this.cluster.now + exitSeconds + (job.offClusterSeconds ?? 0), { kind: 'exit', job });
  };

  private ring(timer: Timer): void {
    if (timer.kind === 'not-before') this.backlog.unblock(timer.index);
    if (timer.kind !== 'exit') return;
    const { job } = timer;
    this.drivers--;
    this.totals.add(job, this.cluster.now);
    if (this.batch.graph.hasEdges) this.backlog.unblockChildren(this.batch.indexOf.get(job.name)!);
    if (this.timeline) this.timeline.get(job.name)!.finishSeconds = this.cluster.now;
  }
}
