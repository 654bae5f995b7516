import { firstPassing, type Script } from './script.ts';
import type { Draft, Site } from './shell.ts';

export interface PlacedComments {
  header: string[];
  above: Map<Draft, string[]>;
  footer: string[];
}

function outermost(site: Site): Site {
  return site.parent ? outermost(site.parent) : site;
}

/** Puts each of the script's comments above the first step made from the statement that it precedes or ends. */
export function placeComments({ source, lineOf, commentsBetween }: Script, steps: Draft[]): PlacedComments {
  const owners = new Map<number, { step: Draft; pos: number; lastLine: number }>();
  for (const step of steps) {
    for (let site: Site | undefined = step.site; site; site = site.parent) {
      const { pos } = site;
      const lastLine = lineOf(site === step.site ? step.end : pos);
      if (!owners.has(pos)) owners.set(pos, { step, pos, lastLine });
    }
  }
  const byLine = [...owners.values()].sort((a, b) => a.lastLine - b.lastLine || a.pos - b.pos);
  const firstPos = outermost(steps[0]!.site).pos;
  const placed: PlacedComments = { header: [], above: new Map(steps.map((step) => [step, []])), footer: [] };
  for (const { pos, text } of commentsBetween(0, source.length)) {
    const owner = byLine[firstPassing(byLine, ({ lastLine }) => lastLine >= lineOf(pos))];
    const adjoins = (): boolean => pos > owner!.pos || /^(#.*\n[ \t]*)+$/.test(source.slice(pos, owner!.pos));
    if (!owner) placed.footer.push(text);
    else if (owner.step.kind === 'script' && pos > owner.pos && pos < owner.step.end) continue;
    else if (pos < firstPos && !adjoins()) placed.header.push(text);
    else placed.above.get(owner.step)!.push(text);
  }
  return placed;
}
