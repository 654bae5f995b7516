import type { CommandModule } from './command.ts';

/** Every command, in the order that help lists them. Only the one being run is loaded, to keep start-up short. */
export const commands: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  // Running batches
  run: ['plan a batch, run it and wait', () => import('./run.ts')],
  submit: ['queue a batch or a command for the agent', () => import('./submit.ts')],
  agent: ['work through the queue, the schedules and the spool', () => import('./agent.ts')],
  plan: ['show order, reducers, times and commands; submit nothing', () => import('./plan.ts')],
  backfill: ['queue a batch for a range of dates', () => import('./backfill.ts')],

  // Watching
  status: ['show the queue, a run or a job', () => import('./status.ts')],
  logs: ['print what a job wrote', () => import('./logs.ts')],
  explain: ['say why a job has its place and its reducer count', () => import('./explain.ts')],
  report: ['what failed, what was slow, and predicted against actual', () => import('./report.ts')],
  ui: ["print the link to the agent's live page", () => import('./ui.ts')],

  // Steering
  cancel: ['stop a run or a job, and wait until YARN confirms', () => import('./cancel.ts')],
  rerun: ['run failed jobs again, for the same date', () => import('./rerun.ts')],
  mark: ['record that a job succeeded or failed', () => import('./mark.ts')],
  hold: ['keep a run or a job from starting', () => import('./hold.ts')],
  release: ['undo hold', () => import('./hold.ts')],
  pause: ['launch nothing until resume', () => import('./pause.ts')],
  resume: ['undo pause', () => import('./pause.ts')],
  backup: ['copy the store, also while the agent runs', () => import('./backup.ts')],

  // Setting up
  check: ['check the config and batch files, without connecting to anything', () => import('./check.ts')],
  doctor: ['try every connection by the real launch path, and say what to mend', () => import('./doctor.ts')],

  // Moving from scripts
  analyze: ['estimate from JobHistory what warpbeam would save; submits nothing', () => import('./analyze.ts')],
  shim: ['make a hadoop command that sends jobs through warpbeam', () => import('./shim.ts')],
  import: ['turn a shell script into a batch file, without running it', () => import('./import.ts')],

  // Planning offline
  simulate: ['predict a workload file under each order, with no cluster', () => import('./simulate.ts')],
  slots: ['find the best split of map and reduce slots for a workload file', () => import('./slots.ts')],

  // Reducer tuning
  calibrate: ['run a job at several task counts, to scratch output', () => import('./calibrate.ts')],
  fit: ['fit a runtime curve and recommend a task count', () => import('./fit.ts')],
  signatures: ['list, show, import, export or forget runtime curves', () => import('./signatures.ts')],
};
