import { render } from 'preact';
import { mountChart } from '../../report/charts/mount.ts';
import { type Document, DocumentView } from '../../report/views/document.tsx';
import '../../report/views/style.css';
import { SurroundingsContext } from '../../report/views/surroundings.ts';
import { jobAddress, Page } from './page.tsx';

// An HTML file carries its data with it. The live page asks the agent.
const embedded = document.getElementById('document')?.textContent;
const root = document.getElementById('app')!;
root.replaceChildren();
render(
  <SurroundingsContext.Provider value={{ mountChart, jobAddress: embedded ? undefined : jobAddress }}>
    {embedded ? <DocumentView document={JSON.parse(embedded) as Document} /> : <Page />}
  </SurroundingsContext.Provider>,
  root,
);
