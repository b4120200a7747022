/** Whole numbers below 2^24 from a seed, so that every run of a benchmark has the same input. */
export function randomFrom(seed: number): () => number {
  let state = seed
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) >>> 8
}
