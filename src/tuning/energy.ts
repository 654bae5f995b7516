export interface Site {
  containersPerNode: number;
  activeWatts: number;
  idleWatts: number;
  /** From one arrival of the job to the next. */
  intervalSeconds: number;
  pricePerKwh: number;
}

/** The cluster of Nghiem and Figueira's worked example. */
export const exampleSite: Site = {
  containersPerNode: 3.6,
  activeWatts: 250,
  idleWatts: 235,
  intervalSeconds: 2000,
  pricePerKwh: 0.1482,
};

export interface Energy {
  nodes: number;
  kwh: number;
  cost: number;
  yearlyCost: number;
}

const secondsPerYear = 365 * 86_400;
const joulesPerKwh = 3.6e6;

/** The paper's formula: the job's nodes draw active power while it runs, and one idles until it next arrives. */
export function energyOf(tasks: number, seconds: number, site: Site): Energy {
  // The margin keeps a quotient such as 12 / 2.4 from rounding up a whole node.
  const nodes = Math.ceil(tasks / site.containersPerNode - 1e-9);
  const idleSeconds = Math.max(0, site.intervalSeconds - seconds);
  const kwh = (seconds * site.activeWatts * nodes + idleSeconds * site.idleWatts) / joulesPerKwh;
  const cost = kwh * site.pricePerKwh;
  return { nodes, kwh, cost, yearlyCost: (cost * secondsPerYear) / site.intervalSeconds };
}
