import { builtins } from './builtins.ts';
import { readDatedText } from './dates.ts';
import { succeeded } from './failures.ts';
import type { Script } from './script.ts';
import { Jump, note, success, type ImportOptions, type Shell, type Site } from './shell.ts';
import { runList } from './statements.ts';
import { recordCommand } from './steps.ts';
import { valueOf } from './value.ts';

function newShell(script: Script, options: ImportOptions): Shell {
  const state = {
    variables: new Map(),
    functions: new Map(),
    args: options.args.map(readDatedText),
    pushedDirectories: [],
    options: new Set<string>(),
    tested: false,
    setup: [],
    redirected: false,
    status: success,
    after: [],
    background: [],
  };
  // There is no site outside a statement, and nothing asks for one.
  const site = undefined as unknown as Site;
  return { script, options, state, site, mode: 'record', steps: [], notes: [], reached: [], statementsRun: 0 };
}

/** Goes through a script as bash would, recording its steps. */
export function followScript(script: Script, options: ImportOptions): Shell {
  const shell = newShell(script, options);
  const flags = / (-[eux]+)\s*$/.exec(script.shebang)?.[1];
  if (flags) builtins.get('set')!(shell, [valueOf(flags)]);
  try {
    runList(shell, script.statements);
  } catch (error) {
    if (!(error instanceof Jump)) throw error;
    if (shell.state.status.value && !succeeded(shell)) recordFailure(shell, error.site);
  }
  // The script's status is that of its last command.
  const { status } = shell.state;
  if (!status.value && status.step && !status.negated) status.step.mustSucceed = true;
  return shell;
}

function recordFailure(shell: Shell, site: Site): void {
  shell.site = site;
  note(shell, 'the script always stops here with a failure, and so does the batch');
  recordCommand(shell, [valueOf('exit'), shell.state.status.value!], []);
  shell.steps.at(-1)!.mustSucceed = true;
}
