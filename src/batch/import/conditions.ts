import type { TestExpression } from 'unbash';
import { compare } from './arithmetic.ts';
import { expandPattern, expandValue } from './expand.ts';
import { isEmpty } from './parameters.ts';
import { matches } from './patterns.ts';
import type { Shell } from './shell.ts';
import { fieldsOf, knownText, textIfKnown, Unknown, type Value } from './value.ts';

const numeric: Record<string, string> = { '-eq': '==', '-ne': '!=', '-lt': '<', '-le': '<=', '-gt': '>', '-ge': '>=' };

function unary(operator: string, operand: Value): boolean {
  if (operator !== '-z' && operator !== '-n') throw new Unknown();
  return isEmpty(operand) === (operator === '-z');
}

function binary(left: Value, operator: string, right: Value, same: () => boolean): boolean {
  if (numeric[operator]) return compare(left, numeric[operator], right);
  if (!['=', '==', '!='].includes(operator)) throw new Unknown();
  const equal = (): boolean => {
    if (right.length === 0) return isEmpty(left);
    return fieldsOf(left)[0]?.kind === 'failure' ? compare(left, '==', right) : same();
  };
  return equal() === (operator !== '!=');
}

/** The arguments of `test`. Anything about files is unknown. */
export function evaluateTest(args: Value[]): boolean {
  const [first, second, third] = args;
  if (args.flatMap(fieldsOf).some(({ kind }) => kind === 'glob' || kind === 'inherited')) throw new Unknown();
  if (!first || !second) return first !== undefined && !isEmpty(first);
  if (args.length !== 3 && textIfKnown(first) === '!') return !evaluateTest(args.slice(1));
  if (!third) return unary(knownText(first), second);
  if (textIfKnown(first) === '!') return !unary(knownText(second), third);
  if (args.length > 3) throw new Unknown();
  return binary(first, knownText(second), third, () => knownText(first) === knownText(third));
}

/** The inside of `[[ ]]`. */
export function evaluateCondition(shell: Shell, node: TestExpression): boolean {
  switch (node.type) {
    case 'TestUnary':
      return unary(node.operator, expandValue(shell, node.operand));
    case 'TestBinary': {
      const [left, right] = [expandValue(shell, node.left), expandPattern(shell, node.right)];
      return binary(left, node.operator, right, () => matches(left, right));
    }
    case 'TestLogical':
      return node.operands[node.operator === '&&' ? 'every' : 'some']((operand) => evaluateCondition(shell, operand));
    case 'TestNot':
      return evaluateCondition(shell, node.operand) === (node.negations.length % 2 === 0);
    case 'TestGroup':
      return evaluateCondition(shell, node.expression);
  }
}
