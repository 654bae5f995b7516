import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where the running agent serves its page, and the token that opens it. */
export interface PageLink {
  url: string;
  token: string;
  pid: number;
}

const linkFile = (stateDir: string): string => join(stateDir, 'web.json');

export function saveLink(stateDir: string, link: PageLink): void {
  const draft = `${linkFile(stateDir)}.new`;
  writeFileSync(draft, JSON.stringify(link), { mode: 0o600 });
  renameSync(draft, linkFile(stateDir));
}

export function removeLink(stateDir: string): void {
  rmSync(linkFile(stateDir), { force: true });
}

/** Undefined when no page is being served. An agent that was killed leaves its file behind. */
export function readLink(stateDir: string): PageLink | undefined {
  try {
    const link = JSON.parse(readFileSync(linkFile(stateDir), 'utf8')) as PageLink;
    process.kill(link.pid, 0);
    return link;
  } catch {
    return undefined;
  }
}
