import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { renderToString } from 'preact-render-to-string';
import { InputError, messageOf } from '../errors.ts';
import { packagePath } from '../package-path.ts';
import { type Document, DocumentView } from './views/document.tsx';

const readAsset = (name: string): string => readFileSync(packagePath(`dist/browser/${name}`), 'utf8');

const allowed = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The words and tables are in the HTML itself, for mail readers that strip scripts. The script adds the charts. */
export function writeHtmlFile(file: string, document: Document): void {
  const [script, style] = [readAsset('app.js'), readAsset('app.css')];
  const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; img-src data:`;
  const data = JSON.stringify(document).replaceAll('<', '\\u003c');
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`warpbeam: ${document.title}`}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <div id="app">
          <DocumentView document={document} />
        </div>
        <script id="document" type="application/json" dangerouslySetInnerHTML={{ __html: data }} />
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </body>
    </html>
  );
  const html = `<!doctype html>\n${renderToString(page)}\n`;
  try {
    writeFileSync(file, html);
  } catch (error) {
    throw new InputError(`cannot be written (${messageOf(error)}); give --html another path`, { file });
  }
}
