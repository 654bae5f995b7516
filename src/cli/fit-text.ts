import { formatDuration, formatTable, plural } from '../report/format.ts';
import type { FitReport, FittedCurve } from '../tuning/fit-report.ts';

const figure = (value: number): string => String(Number(value.toPrecision(6)));

export function describeFit(report: FittedCurve): string {
  const { a, b, curve, quality, tradeOffPoints, unitSeconds } = report;
  const closeness =
    quality.rSquared === undefined
      ? ''
      : `, R² ${quality.rSquared.toFixed(3)}, at worst ${Math.round(quality.worstError * 100)}% off`;
  const unit = `time unit ${formatDuration(unitSeconds)}`;
  return [
    `Recommended: ${plural(report.recommended, 'task')} (${report.rule === 'fast' ? 'the fewest within 5% of the best runtime' : report.basis})`,
    `Fit: seconds = ${figure(a)} / tasks ${b < 0 ? '-' : '+'} ${figure(Math.abs(b))}`,
    `Quality: ${plural(curve.length, 'count')}, ${quality.shape}${closeness}`,
    `Trade-off points: ${tradeOffPoints.join(', ') || 'none'} (${unit})`,
    ...cautions(report),
  ].join('\n');
}

export function curveTable({ curve }: FittedCurve): string {
  return formatTable(
    ['TASKS', 'RUNTIME'],
    curve.map((point) => [point.tasks, formatDuration(point.seconds)]),
  );
}

function cautions({ curve, quality, fast }: FittedCurve): string[] {
  return [
    curve.length < 3 && 'With under three counts the fit cannot be checked; measure more.',
    quality.worstError > 0.15 && 'The formula fits poorly, so the measured runtimes bound the recommendation.',
    curve.length > 1 &&
      fast === curve.at(-1)?.tasks &&
      'The largest count is the quickest; a larger one may be quicker.',
  ].filter((line) => line !== false);
}

export function describeComparison({ comparison, site, inputBytes, nodes }: FitReport): string {
  const rows = comparison.map((each) => [
    each.method,
    each.tasks,
    `${formatDuration(each.seconds)} (${each.runtime === 'measured' ? 'measured' : `${each.runtime} samples`})`,
    each.nodes,
    each.kwh.toFixed(3),
    each.cost.toFixed(3),
    each.yearlyCost.toFixed(0),
  ]);
  return [
    formatTable(['METHOD', 'TASKS', 'RUNTIME', 'NODES', 'KWH', 'COST', 'COST A YEAR'], rows),
    '',
    `Energy assumes ${site.containersPerNode} containers a node, ${site.activeWatts} W active, ${site.idleWatts} W idle, ` +
      `a run every ${formatDuration(site.intervalSeconds)} and ${site.pricePerKwh} a kWh; see --help.`,
    ...(inputBytes ? [] : ["Give --input-size to compare with rule A, Hive's and Pig's."]),
    ...(nodes ? [] : ['Give --nodes to compare with rule B.']),
  ].join('\n');
}
