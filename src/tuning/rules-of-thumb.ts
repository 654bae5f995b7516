export interface RuleFacts {
  inputBytes?: number;
  /** In the whole cluster. */
  containers?: number;
  /** The fit's a. */
  workSeconds: number;
}

export interface NamedCount {
  method: string;
  tasks: number;
}

/** What the usual rules would choose, for each one whose facts are known. A range gives both its ends. */
export function rulesOfThumb({ inputBytes = 0, containers = 0, workSeconds }: RuleFacts): NamedCount[] {
  const rules: [method: string, tasks: number][] = [
    ['rule A: 5 GB a task', Math.ceil(inputBytes / 5e9)],
    ['rule A: 1 GB a task', Math.ceil(inputBytes / 1e9)],
    ['rule B: 0.95 x containers', Math.round(0.95 * containers)],
    ['rule B: 1.75 x containers', Math.round(1.75 * containers)],
    ['rule C: 15 minutes a task', Math.ceil(workSeconds / 900)],
    ['rule C: 5 minutes a task', workSeconds > 0 ? Math.max(1, Math.floor(workSeconds / 300)) : 0],
    ['Hive: 256 MB a reducer', Math.min(Math.ceil(inputBytes / 256e6), 1009)],
    ['Pig: 1 GB a reducer', Math.min(Math.ceil(inputBytes / 1e9), 999)],
  ];
  return rules.filter(([, tasks]) => tasks > 0).map(([method, tasks]) => ({ method, tasks }));
}
