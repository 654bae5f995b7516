import type { ComponentChildren, VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { SurroundingsContext } from './surroundings.ts';

export function Section({ title, children }: { title?: string; children: ComponentChildren }): VNode {
  return (
    <section>
      {title && <h2>{title}</h2>}
      {children}
    </section>
  );
}

export function State({ state, children }: { state: string; children?: ComponentChildren }): VNode {
  return <span class={`state ${state}`}>{children ?? state}</span>;
}

export function JobLink({ id, label }: { id: number; label: string }): VNode {
  const { jobAddress } = useContext(SurroundingsContext);
  return jobAddress ? <a href={jobAddress(id)}>{label}</a> : <span>{label}</span>;
}

/** Messages are worded for a terminal, with commands in backquotes. */
export function Warning({ text }: { text: string }): VNode {
  return (
    <p class="warning" role="alert">
      {text.split('`').map((part, index) => (index % 2 ? <code>{part}</code> : part))}
    </p>
  );
}

export function Commands({ commands }: { commands: string[] }): VNode {
  return (
    <div class="commands">
      {commands.map((command) => (
        <div key={command}>
          <code>{command}</code>
        </div>
      ))}
    </div>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ComponentChildren][] }): VNode {
  const known = facts.filter(([, value]) => value !== undefined && value !== false);
  return (
    <table class="facts">
      <tbody>
        {known.map(([name, value]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{value}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Filter({ onChange }: { onChange: (matches: (label: string) => boolean) => void }): VNode {
  const changed = (typed: string): void =>
    onChange((label) => label.toLowerCase().includes(typed.trim().toLowerCase()));
  return (
    <input
      type="search"
      aria-label="Find a job"
      placeholder="Find a job"
      onInput={(event) => changed(event.currentTarget.value)}
    />
  );
}

/** The first few of a long list, and a button for more. Where no button would work, all of it. */
export function useFirst<Item>(items: Item[], count: number): [shown: Item[], more: VNode | null] {
  const interactive = useContext(SurroundingsContext).mountChart !== undefined;
  const [limit, setLimit] = useState(count);
  if (!interactive || items.length <= limit) return [items, null];
  const more = (
    <button class="more" onClick={() => setLimit(limit * 10)}>
      {items.length > limit * 10 ? `Show ${limit * 10} of ${items.length}` : `Show all ${items.length}`}
    </button>
  );
  return [items.slice(0, limit), more];
}
