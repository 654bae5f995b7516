import type { ArithmeticExpression } from 'unbash';
import type { Shell } from './shell.ts';
import { substitute } from './substitutions.ts';
import { fieldsOf, Unknown, valueOf, wholeNumber, type Value } from './value.ts';
import { itemsOf } from './variables.ts';

const comparisons: Record<string, (left: number, right: number) => boolean> = {
  '==': (left, right) => left === right,
  '!=': (left, right) => left !== right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

const sums: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => Math.trunc(left / right),
  '%': (left, right) => left % right,
};

/** All that is known of a failure's status is that it is above 0. */
export function compare(left: Value, operator: string, right: Value): boolean {
  const failed = fieldsOf(left)[0]?.kind === 'failure' && left.length === 1 && wholeNumber(right) === 0;
  return comparisons[operator]!(failed ? 1 : wholeNumber(left), wholeNumber(right));
}

function operand(value: Value): Value {
  const isUnknownNumber = fieldsOf(value).some((field) => field.kind === 'clock' || field.kind === 'failure');
  return isUnknownNumber ? value : valueOf(String(wholeNumber(value)));
}

export function evaluateArithmetic(shell: Shell, node: ArithmeticExpression | undefined): Value {
  if (node?.type === 'ArithmeticGroup') return evaluateArithmetic(shell, node.expression);
  if (node?.type === 'ArithmeticCommandExpansion') return operand(substitute(shell, node.script));
  if (node?.type === 'ArithmeticWord') {
    const name = /^\$?([A-Za-z_]\w*)$|^\$([\d?#])$|^\$\{(\w+)\}$/.exec(node.value)?.slice(1).find(Boolean);
    return operand(name ? (itemsOf(shell, name)[0] ?? []) : valueOf(node.value));
  }
  if (node?.type !== 'ArithmeticBinary') throw new Unknown();
  const [left, right] = [evaluateArithmetic(shell, node.left), evaluateArithmetic(shell, node.right)];
  if (node.operator in comparisons) return valueOf(compare(left, node.operator, right) ? '1' : '0');
  const clocks = fieldsOf([...left, ...right]).filter((field) => field.kind === 'clock');
  if (clocks.length && node.operator in sums) return clocks;
  const result = sums[node.operator]?.(wholeNumber(left), wholeNumber(right));
  if (!Number.isSafeInteger(result)) throw new Unknown();
  return valueOf(String(result));
}
