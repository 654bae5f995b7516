import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CurveChart } from '../../report/charts/types.ts';
import { plural } from '../../report/format.ts';
import { CurveView } from '../../report/views/curve.tsx';
import { Filter, useFirst } from '../../report/views/parts.tsx';

export function SignaturesView({ curves }: { curves: CurveChart[] }): VNode {
  const [matches, setMatches] = useState<(label: string) => boolean>(() => () => true);
  const [shown, more] = useFirst(
    curves.filter((curve) => matches(curve.title)),
    6,
  );
  return (
    <>
      <div class="heading">
        <div>
          <h1>{curves.length > 0 ? plural(curves.length, 'runtime curve') : 'No signatures yet'}</h1>
          <p class="muted">
            <code>warpbeam calibrate</code> measures a job's curve, and <code>warpbeam signatures import</code> takes
            yours.
          </p>
        </div>
        {curves.length > 1 && <Filter onChange={(test) => setMatches(() => test)} />}
      </div>
      <div class="cards wide">
        {shown.map((curve) => (
          <CurveView key={`${curve.unit} ${curve.title}`} curve={curve} />
        ))}
      </div>
      {more}
    </>
  );
}
