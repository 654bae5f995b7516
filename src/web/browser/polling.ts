import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../errors.ts';

const tokenKey = 'warpbeam-token';
const usualPollMs = 2000;
const patienceMs = 30_000;

/** Moves the token out of the address, so that a copied link or a shared screen does not give it away. */
export function keepToken(): void {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!token) return;
  localStorage.setItem(tokenKey, token);
  history.replaceState(null, '', '#/');
}

export async function ask<Answer>(path: string): Promise<Answer> {
  const headers = { Authorization: `Bearer ${localStorage.getItem(tokenKey)}` };
  const response = await fetch(`api/${path}`, { headers, signal: AbortSignal.timeout(patienceMs) }).catch(() => {
    throw new Error('The agent does not answer, so what is shown may be out of date. Trying again.');
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Answer;
}

/** Repeats `step` while the page is in view, afresh whenever `subject` changes. Gives its last complaint. */
export function useRepeated(
  subject: string,
  step: (isCurrent: () => boolean) => Promise<void>,
  pollMs = usualPollMs,
): string | undefined {
  const [problem, setProblem] = useState<string | undefined>(undefined);
  useEffect(() => {
    let current = true;
    const repeat = async (): Promise<void> => {
      for (let first = true; current; first = false) {
        const started = performance.now();
        if (first || !document.hidden) setProblem(await step(() => current).then(() => undefined, messageOf));
        // The agent has jobs to launch, so an answer that was slow to make is asked for less often.
        const restMs = Math.min(Math.max(pollMs, 10 * (performance.now() - started)), patienceMs);
        await new Promise((resolve) => setTimeout(resolve, restMs));
      }
    };
    void repeat();
    return () => void (current = false);
  }, [subject]);
  return problem;
}

/** The last good answer stays while there is a problem. */
export function usePolled<Answer>(path: string, pollMs?: number): { answer?: Answer; problem?: string } {
  const [answer, setAnswer] = useState<Answer | undefined>(undefined);
  const problem = useRepeated(
    path,
    async (isCurrent) => {
      const fresh = await ask<Answer>(path);
      if (isCurrent()) setAnswer((last) => (JSON.stringify(last) === JSON.stringify(fresh) ? last : fresh));
    },
    pollMs,
  );
  return { answer, problem };
}
