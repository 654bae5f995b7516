import type { CommandModule } from './command.ts';

/** Every command, in the order that help lists them. Only the one being run is loaded, to keep start-up short. */
export const commands: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  // Running batches

  // Watching

  // Steering

  // Setting up
  check: ['check the config and batch files, without connecting to anything', () => import('./check.ts')],
  doctor: ['try every connection by the real launch path, and say what to mend', () => import('./doctor.ts')],

  // Moving from scripts
  analyze: ['estimate from JobHistory what warpbeam would save; submits nothing', () => import('./analyze.ts')],
  import: ['turn a shell script into a batch file, without running it', () => import('./import.ts')],

  // Planning offline

  // Reducer tuning
  fit: ['fit a runtime curve and recommend a task count', () => import('./fit.ts')],
  signatures: ['list, show, import, export or forget runtime curves', () => import('./signatures.ts')],
};
