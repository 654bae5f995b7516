import { forEachChild, type AndOr, type Command, type Function as FunctionNode, type SyntaxNode } from 'unbash';
import { builtinEffects } from './builtin-effects.ts';

/**
 * What a piece of source may do to the shell, judged without running it. Besides variables, the names include `?`,
 * `!`, `$`, `@` (the arguments), `&` (background jobs) and, among reads, `*` (anything).
 */
export interface Effects {
  /** Names whose earlier value it may use. */
  reads: Set<string>;
  writes: Set<string>;
  /** Names whose earlier value is surely gone afterwards. */
  kills: Set<string>;
  exports: Set<string>;
  locals: Set<string>;
  calls: Set<string>;
  /** `exit` stands for one whose status is not plain from the source. */
  keywords: Set<'exit' | 'return' | 'break' | 'local'>;
  /** What it does that bears on all later commands. */
  lasting?: string;
}

const lists = ['reads', 'writes', 'kills', 'exports', 'locals', 'calls', 'keywords'] as const;
export type EffectLists = { [Key in (typeof lists)[number]]?: Effects[Key] extends Set<infer Item> ? Item[] : never };

export function effects(given: EffectLists & { lasting?: string } = {}): Effects {
  const sets = Object.fromEntries(lists.map((key) => [key, new Set(given[key])]));
  return { ...(sets as unknown as Effects), lasting: given.lasting };
}

export function inSequence(parts: Effects[]): Effects {
  const total = effects();
  for (const part of parts) {
    for (const name of part.reads) if (!total.kills.has(name)) total.reads.add(name);
    if (part.kills.has('&')) total.writes.delete('&');
    for (const key of lists) if (key !== 'reads') for (const name of part[key]) (total[key] as Set<string>).add(name);
    total.lasting ??= part.lasting;
  }
  return total;
}

function without<T>(names: Set<T>, unwanted: Iterable<T>): Set<T> {
  const rest = new Set(names);
  for (const name of unwanted) rest.delete(name);
  return rest;
}

const optional = (part: Effects): Effects => ({ ...part, kills: new Set(), locals: new Set() });

const inSubshell = (part: Effects): Effects => ({
  ...effects({ writes: part.writes.has('$') ? ['$'] : [] }),
  reads: without(part.reads, ['&']),
  calls: part.calls,
});

const inLoop = (part: Effects): Effects => ({ ...optional(part), keywords: without(part.keywords, ['break']) });

const inFunction = (body: Effects): Effects => ({
  ...body,
  reads: without(body.reads, ['@']),
  writes: without(body.writes, ['@', ...body.locals]),
  kills: without(body.kills, body.locals),
  locals: new Set(),
  keywords: without(body.keywords, ['return', 'local']),
});

const setsStatus = effects({ kills: ['?', 'PIPESTATUS', '_'] });

/** In arithmetic a bare word is a variable. */
export function arithmeticEffects(text: string): Effects {
  const names = text.match(/[A-Za-z_]\w*/g) ?? [];
  return effects({ reads: names, writes: /\+\+|--|(?<![=!<>])=(?!=)|<<=|>>=/.test(text) ? names : [] });
}

function parameterEffects(name: string): Effects {
  if (/^([1-9]\d*|[@*#])$/.test(name)) return effects({ reads: ['@'] });
  // These differ from one process to the next, so all their users must share a step.
  if (['$', 'SECONDS', 'BASHPID', 'PPID'].includes(name)) return effects({ reads: ['$', name], writes: ['$'] });
  return effects({ reads: [name] });
}

/** `cmd || exit` passes on a failure, so it never ends the script in success. */
function isExitOnFailure(chain: AndOr, index: number): boolean {
  const node = chain.commands[index];
  if (chain.operators[index - 1] !== '||' || node?.type !== 'Command' || node.name?.value !== 'exit') return false;
  return node.args.every((argument) => argument.value === '$?');
}

/** Gives the effects of any node of a script, counting those of the functions that it calls. */
export function effectsReader(nodes: SyntaxNode[]): (node: SyntaxNode) => Effects {
  const definitions = new Map<string, FunctionNode[]>();
  const commandNames = new Set<SyntaxNode | undefined>();
  for (const node of nodes) {
    if (node.type === 'Function') definitions.set(node.name.value, [...(definitions.get(node.name.value) ?? []), node]);
    if (node.type === 'Function' || node.type === 'Command') commandNames.add(node.name);
  }
  // `"$@"` or `$STEP` as a command may be any function whose name is used as data.
  const passedAround = new Set(
    nodes
      .flatMap((node) => (node.type === 'Word' && !commandNames.has(node) ? node.value.split(/\s+/) : []))
      .filter((word) => definitions.has(word)),
  );
  const known = new Map<SyntaxNode, Effects>();
  const running = new Set<string>();

  function call(name: string): Effects {
    if (running.has(name)) return effects({ reads: ['*'], lasting: `the recursion of ${name}` });
    running.add(name);
    const bodies = definitions.get(name)!.map((definition) => inFunction(of(definition.body)));
    running.delete(name);
    return inSequence([effects({ calls: [name] }), ...(bodies.length > 1 ? bodies.map(optional) : bodies)]);
  }

  function children(node: SyntaxNode): Effects[] {
    const parts: Effects[] = [];
    forEachChild(node, (child) => parts.push(of(child)));
    return parts;
  }

  function command(node: Command): Effects {
    if (!node.name) return inSequence([...children(node), setsStatus]);
    // An assignment before a command lasts only for that command.
    const prefix = node.prefix.map((part) => inSubshell(of(part)));
    const name = node.name.value;
    const called = name.includes('$') ? [...passedAround].map((each) => optional(call(each))) : [];
    const own = definitions.has(name) ? call(name) : builtinEffects(node);
    return inSequence([...prefix, of(node.name), ...node.suffix.map(of), ...called, own, setsStatus]);
  }

  function work(node: SyntaxNode): Effects {
    switch (node.type) {
      case 'Command':
        return command(node);
      case 'Statement':
        if (!node.background) return of(node.command);
        return inSequence([inSubshell(of(node.command)), effects({ writes: ['&', '!'], kills: ['!'] }), setsStatus]);
      case 'Assignment': {
        const partial = node.append || node.index;
        const own = effects({ writes: [node.name], [partial ? 'reads' : 'kills']: [node.name] });
        return inSequence([...children(node), arithmeticEffects(node.index?.text ?? ''), own]);
      }
      case 'SimpleExpansion':
        return parameterEffects(node.text.slice(1));
      case 'ParameterExpansion': {
        const { operation, index, prefix, parameter } = node;
        const assigns = operation?.type === 'Default' && operation.operator.endsWith('=');
        const sums = operation?.type === 'Slice' ? `${operation.offset.text} ${operation.length?.text ?? ''}` : '';
        const own = effects({ reads: prefix === '!' && !index ? ['*'] : [], writes: assigns ? [parameter] : [] });
        const arithmetic = arithmeticEffects(`${index?.text ?? ''} ${sums}`);
        return inSequence([parameterEffects(parameter), ...children(node), arithmetic, own]);
      }
      case 'ArithmeticWord':
        return inSequence([
          ...[...node.value.matchAll(/\$\{?([\d?#$!@])/g)].map((match) => parameterEffects(match[1]!)),
          ...(node.value.match(/[A-Za-z_]\w*/g) ?? []).map(parameterEffects),
          ...children(node),
        ]);
      case 'ArithmeticBinary':
      case 'ArithmeticUnary': {
        const target = node.type === 'ArithmeticBinary' ? node.left : node.operand;
        const assigned = target.type === 'ArithmeticWord' ? `${target.value}${node.operator}` : '';
        return inSequence([...children(node), arithmeticEffects(assigned)]);
      }
      case 'TestUnary':
        return inSequence([...children(node), arithmeticEffects(node.operator === '-v' ? node.operand.value : '')]);
      case 'TestBinary': {
        const sums = node.operator.startsWith('-') ? `${node.left.text} ${node.right.text}` : '';
        const match = effects({ writes: node.operator === '=~' ? ['BASH_REMATCH'] : [] });
        return inSequence([...children(node), arithmeticEffects(sums), match]);
      }
      case 'TestCommand':
      case 'ArithmeticCommand':
        return inSequence([...children(node), setsStatus]);
      case 'Subshell':
        return inSequence([inSubshell(of(node.body)), setsStatus]);
      case 'CommandExpansion':
      case 'ProcessSubstitution':
      case 'ArithmeticCommandExpansion':
        return inSubshell(inSequence(children(node)));
      case 'Pipeline':
        return inSequence([
          ...children(node).map((part) => (node.commands.length > 1 ? inSubshell(part) : part)),
          setsStatus,
        ]);
      case 'AndOr':
        return inSequence(
          node.commands.map((part, index) => {
            if (isExitOnFailure(node, index)) return effects();
            return index ? optional(of(part)) : of(part);
          }),
        );
      case 'If':
      case 'Case':
        return inSequence([...children(node).map((part, index) => (index ? optional(part) : part)), setsStatus]);
      case 'For':
      case 'Select': {
        const list = node.wordlist?.map(of) ?? [effects({ reads: ['@'] })];
        const variable = effects({ writes: [node.name.value], kills: [node.name.value] });
        return inSequence([...list, inLoop(inSequence([variable, of(node.body)])), setsStatus]);
      }
      case 'While':
      case 'ArithmeticFor':
        return inSequence([inLoop(inSequence(children(node))), setsStatus]);
      case 'Function':
        return inSequence([effects({ lasting: `the definition of ${node.name.value}` }), setsStatus]);
      case 'Coproc':
        return { ...inSubshell(of(node.body)), lasting: 'coproc' };
      default:
        return inSequence(children(node));
    }
  }

  function of(node: SyntaxNode): Effects {
    const result = known.get(node) ?? work(node);
    if (node.type === 'Statement' || node.type === 'CompoundList') known.set(node, result);
    return result;
  }
  return of;
}
