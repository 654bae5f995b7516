import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { LogStream } from '../../launch/types.ts';
import type { AttemptDetail, LogChunk } from '../../report/types.ts';
import { Warning } from '../../report/views/parts.tsx';
import { ask, useRepeated } from './polling.ts';

const tailBytes = 256 * 1024;
const streams: LogStream[] = ['stderr', 'stdout'];

export function LogView({ jobId, attempts }: { jobId: number; attempts: AttemptDetail[] }): VNode {
  const [stream, setStream] = useState<LogStream>('stderr');
  const [picked, pick] = useState<number | undefined>(undefined);
  const attempt = attempts.find(({ number }) => number === picked) ?? attempts[attempts.length - 1]!;
  const path = `jobs/${jobId}/log?attempt=${attempt.number}&stream=${stream}`;
  return (
    <section>
      <div class="heading">
        <h2>Log</h2>
        {attempts.length > 1 && (
          <select
            aria-label="Attempt"
            value={attempt.number}
            onChange={(event) => pick(Number(event.currentTarget.value))}
          >
            {attempts.map(({ number }) => (
              <option value={number}>Attempt {number}</option>
            ))}
          </select>
        )}
        {streams.map((each) => (
          <button aria-pressed={each === stream} onClick={() => setStream(each)}>
            {each}
          </button>
        ))}
      </div>
      <LogText key={path} path={path} ended={attempt.finishedAt !== undefined} />
    </section>
  );
}

function LogText({ path, ended }: { path: string; ended: boolean }): VNode {
  const [text, setText] = useState<string | undefined>(undefined);
  const reader = useRef({ offset: -tailBytes, complete: false, cut: false, following: true }).current;
  const box = useRef<HTMLPreElement>(null);
  // Each read may be a command over SSH, so an ended log is left alone once it has no more to give.
  const problem = useRepeated(`${ended}`, async (isCurrent) => {
    if (reader.complete) return;
    const chunk = await ask<LogChunk>(`${path}&offset=${reader.offset}`);
    if (!isCurrent()) return;
    reader.complete = ended && chunk.nextOffset === reader.offset;
    reader.cut = chunk.nextOffset > tailBytes;
    reader.offset = chunk.nextOffset;
    setText((before = '') => (before + chunk.text).slice(-tailBytes));
  });
  useLayoutEffect(() => {
    if (reader.following) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  const noteScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    reader.following = scrollHeight - scrollTop - clientHeight < 20;
  };
  return (
    <>
      {problem && <Warning text={problem} />}
      <pre ref={box} role="log" tabIndex={0} onScroll={(event) => noteScroll(event.currentTarget)}>
        {text || <span class="muted">{text === undefined ? 'Reading…' : 'Nothing has been written here.'}</span>}
      </pre>
      {reader.cut && (
        <p class="muted">
          This is the end of a longer log; <code>warpbeam logs</code> prints all of it.
        </p>
      )}
    </>
  );
}
