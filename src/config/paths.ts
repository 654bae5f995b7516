import { existsSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { resolve } from 'node:path';

const usualPlaces = ['warpbeam.yaml', '~/.config/warpbeam/warpbeam.yaml', '/etc/warpbeam/warpbeam.yaml'];

/** An absolute path on this machine. */
export function expandPath(path: string, from = '.'): string {
  return resolve(from, path.replace(/^~(?=\/|$)/, homedir));
}

/** A file that was asked for is returned even if it is missing, so that a typo never falls back to another config. */
export function findConfigFile(given?: string): string | undefined {
  const asked = given ?? process.env.WARPBEAM_CONFIG;
  return asked ? expandPath(asked) : usualPlaces.map((place) => expandPath(place)).find(existsSync);
}

export function thisUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container can run under an id that has no name.
    return process.env.USER ?? String(process.getuid?.());
  }
}
