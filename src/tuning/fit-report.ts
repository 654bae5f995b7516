import { sum } from '../profiling/statistics.ts';
import { type Curve, extendedSecondsAt, fastestOf, type Fit, fitCurve } from './curve.ts';
import { type Energy, energyOf, type Site } from './energy.ts';
import { asGoodAsBest, recommend, type Recommendation } from './recommend.ts';
import { type NamedCount, rulesOfThumb } from './rules-of-thumb.ts';
import { defaultUnitSeconds, tradeOffPoints } from './trade-off.ts';
import type { Sample } from './types.ts';

export const fitRules = ['efficient', 'fast'] as const;

export interface FitSettings {
  rule: (typeof fitRules)[number];
  unitSeconds: number;
  site: Site;
  nodes?: number;
  inputBytes?: number;
}

export type Shape = 'one point' | 'flat' | 'rising' | 'U-shaped' | 'falling';

export interface FitQuality {
  shape: Shape;
  /** Left out under three counts, which the formula always fits exactly, and when all runtimes are equal. */
  rSquared?: number;
  /** The fit's largest miss, as a share of the measured runtime. */
  worstError: number;
}

export interface CostedCount extends NamedCount, Energy {
  seconds: number;
  /** `beyond` the sampled range, the runtime is only the fit's guess. */
  runtime: 'measured' | 'between' | 'beyond';
}

export interface FittedCurve extends Fit, Recommendation, Pick<FitSettings, 'rule' | 'unitSeconds'> {
  /** The median runtime of each count. */
  curve: Curve;
  quality: FitQuality;
  tradeOffPoints: number[];
  recommended: number;
}

/** Everything that `warpbeam fit` shows. */
export interface FitReport extends FittedCurve, FitSettings {
  comparison: CostedCount[];
}

export function fittedCurve(
  curve: Curve,
  rule: FitSettings['rule'] = 'efficient',
  unitSeconds = defaultUnitSeconds,
): FittedCurve {
  const fit = fitCurve(curve);
  const recommendation = recommend(curve, unitSeconds);
  return {
    ...fit,
    tradeOffPoints: tradeOffPoints(fit.a, unitSeconds),
    recommended: recommendation[rule],
    rule,
    ...recommendation,
    unitSeconds,
    quality: qualityOf(curve, fit),
    curve,
  };
}

export function fitReport(curve: Curve, settings: FitSettings): FitReport {
  const { rule, unitSeconds, site, nodes, inputBytes } = settings;
  const fitted = fittedCurve(curve, rule, unitSeconds);
  const counts: NamedCount[] = [
    ...fitRules.map((method) => ({ method, tasks: fitted[method] })),
    ...fitted.tradeOffPoints.map((tasks, index) => ({ method: `trade-off point ${index + 1}`, tasks })),
    ...rulesOfThumb({ inputBytes, containers: nodes && nodes * site.containersPerNode, workSeconds: fitted.a }),
  ];
  const comparison = counts.map(({ method, tasks }) => {
    const seconds = extendedSecondsAt(curve, tasks);
    return { method, tasks, seconds, runtime: runtimeSource(curve, tasks), ...energyOf(tasks, seconds, site) };
  });
  return { ...fitted, ...settings, comparison };
}

function runtimeSource(curve: Curve, tasks: number): CostedCount['runtime'] {
  const next = curve.findIndex((point) => point.tasks >= tasks);
  if (curve[next]?.tasks === tasks) return 'measured';
  return next > 0 ? 'between' : 'beyond';
}

function qualityOf(curve: Curve, { a, b }: Fit): FitQuality {
  const miss = (point: Sample): number => a / point.tasks + b - point.seconds;
  const mean = sum(curve.map((point) => point.seconds)) / curve.length;
  const variation = sum(curve.map((point) => (point.seconds - mean) ** 2));
  const unexplained = sum(curve.map((point) => miss(point) ** 2));
  return {
    shape: shapeOf(curve),
    rSquared: curve.length > 2 && variation > 1e-9 ? 1 - unexplained / variation : undefined,
    worstError: curve.reduce((worst, point) => Math.max(worst, Math.abs(miss(point)) / point.seconds), 0),
  };
}

function shapeOf(curve: Curve): Shape {
  if (curve.length === 1) return 'one point';
  const nearBest = fastestOf(curve).seconds * asGoodAsBest;
  const [falls, rises] = [curve[0], curve.at(-1)].map((end) => (end?.seconds ?? 0) > nearBest);
  if (falls) return rises ? 'U-shaped' : 'falling';
  return rises ? 'rising' : 'flat';
}
