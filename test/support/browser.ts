import { execSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The system's Chromium, kept off the network. */
export function launchChromium() {
  const executablePath = execSync('command -v chromium || command -v chromium-browser || true').toString().trim();
  if (!executablePath) throw new Error('Chromium is not on PATH; install it, or run scripts/test');
  return chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });
}

/** A page, and whatever should never happen on it: a dialog, a script error, or anything blocked by its policy. */
export async function openPage(browser, options = {}) {
  const page = await browser.newPage(options);
  const mishaps: string[] = [];
  page.on('dialog', (dialog) => void (mishaps.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on('pageerror', (error) => mishaps.push(error.message));
  page.on('console', (message) => message.type() === 'error' && mishaps.push(message.text()));
  return { page, mishaps };
}
