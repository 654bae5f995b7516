import { Option } from 'commander';
import type * as documents from '../report/documents.ts';
import type { Document } from '../report/views/document.tsx';

export interface HtmlOptions {
  html?: string;
}

export const htmlOption = (): Option =>
  new Option('--html <file>', 'also write it, with charts, to one self-contained file');

/** The views are loaded only when a file is asked for. */
export async function writeHtml({ html }: HtmlOptions, make: (makers: typeof documents) => Document): Promise<void> {
  if (html === undefined) return;
  const { writeHtmlFile } = await import('../report/html-file.tsx');
  writeHtmlFile(html, make(await import('../report/documents.ts')));
}
