import type { Command } from 'unbash';
import { arithmeticEffects, effects, type Effects } from './effects.ts';

export const declaringBuiltins = ['export', 'local', 'declare', 'typeset', 'readonly'];
const runningUnseenCode = ['source', '.', 'eval', 'trap'];
const changingTheShell = 'cd pushd popd exec shopt umask ulimit alias unalias enable'.split(' ');
const others = 'set shift unset read readarray mapfile getopts let wait jobs disown exit return break continue';
const stateful = new Set([...declaringBuiltins, ...runningUnseenCode, ...changingTheShell, ...others.split(' ')]);

export function changesShellState(name: string): boolean {
  return stateful.has(name);
}

function declarationEffects(name: string, node: Command): Effects {
  const words = node.args.flatMap((argument) => (argument.type === 'Word' ? argument.value : []));
  const flags = words.filter((word) => /^[-+]/.test(word)).join('');
  const bare = words.filter((word) => !/^[-+]/.test(word));
  const names = [...bare, ...node.args.flatMap((argument) => (argument.type === 'Assignment' ? argument.name : []))];
  if (/[fn]/.test(flags) || bare.some((word) => !/^\w+$/.test(word))) return effects({ reads: ['*'], lasting: name });
  const scoped = name !== 'export' && name !== 'readonly' && !flags.includes('g');
  return effects({
    [name === 'local' ? 'kills' : 'reads']: bare,
    writes: names,
    exports: name === 'export' || flags.includes('x') ? names : [],
    locals: scoped ? names : [],
    keywords: name === 'local' ? ['local'] : [],
    // Such an attribute changes what later assignments mean.
    lasting: /[ilu]/.test(flags) ? `${name} ${flags}` : undefined,
  });
}

function exitEffects(status: string | undefined): Effects {
  if (status === undefined || status === '0') return effects({ reads: status ? [] : ['?'], lasting: 'an early exit' });
  return effects({ keywords: /^[1-9]\d*$/.test(status) && Number(status) % 256 ? [] : ['exit'] });
}

/** What a command does to the shell that runs it, apart from the expansions in its words. */
export function builtinEffects(node: Command): Effects {
  const typed = node.args.map((argument) => (argument.type === 'Word' ? argument.value : argument.text));
  const wrapped = ['builtin', 'command'].includes(node.name!.value);
  const [name = '', ...args] = wrapped ? typed : [node.name!.value, ...typed];
  const names = args.filter((word) => /^[A-Za-z_]\w*$/.test(word));
  if (declaringBuiltins.includes(name)) return declarationEffects(name, node);
  if (runningUnseenCode.includes(name)) return effects({ reads: ['*'], lasting: name === '.' ? 'source' : name });
  if (changingTheShell.includes(name)) return effects({ reads: ['OLDPWD'], lasting: name });
  switch (name) {
    case 'set':
      return args[0] === '--' ? effects({ writes: ['@'] }) : effects({ lasting: name });
    case 'shift':
      return effects({ reads: ['@'], writes: ['@'] });
    case 'unset':
      return names.length < args.length ? effects({ reads: ['*'], lasting: name }) : effects({ writes: names });
    case 'read':
    case 'readarray':
    case 'mapfile':
      if (args.at(-1)?.includes('$')) return effects({ lasting: name });
      return effects({ writes: [...names, 'REPLY', 'MAPFILE'], kills: names });
    case 'getopts':
      return effects({ reads: ['@', 'OPTIND'], writes: [...names.slice(-1), 'OPTARG', 'OPTIND'] });
    case 'printf':
      if (args[0] !== '-v') return effects();
      return names[0] === args[1] ? effects({ writes: names.slice(0, 1) }) : effects({ lasting: 'printf -v' });
    case 'let':
      return arithmeticEffects(args.join(' '));
    case '[':
    case 'test':
      return effects({ reads: args.includes('-v') ? names : [] });
    case 'wait':
      return effects({ reads: ['&'], kills: args.length ? [] : ['&'] });
    case 'jobs':
    case 'disown':
      return effects({ reads: ['&'] });
    case 'exit':
      return exitEffects(args[0]);
    case 'return':
      return effects({ reads: args.length ? [] : ['?'], keywords: ['return'] });
    case 'break':
    case 'continue':
      return effects({ keywords: args.length ? ['break', 'return'] : ['break'] });
    default:
      return effects();
  }
}
