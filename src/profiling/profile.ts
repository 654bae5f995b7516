export { learnOverheads, poolOf } from './pool.ts';
export { estimateUnseen, shapeFromRuns } from './shape.ts';
