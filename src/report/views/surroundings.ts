import { createContext } from 'preact';
import type { MountChart } from '../charts/types.ts';

/** What a view can do where it is shown. A file with its scripts stripped has neither. */
export interface Surroundings {
  mountChart?: MountChart;
  /** Only the live page has a view of each job. */
  jobAddress?: (id: number) => string;
}

export const SurroundingsContext = createContext<Surroundings>({});
