import { getHeapStatistics, setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

// A page's text and tree are large, and garbage as soon as it is read. V8 is left to find that out at the worst time,
// in the middle of a page, unless a thread's heap is handled as here.

/**
 * More would be faster, but is not safe. One collection can move a third of this to the old generation, and if that
 * takes a thread 16 MB past its limit, V8 ends the whole process.
 */
export const YOUNG_GENERATION_MB = 24
const COLLECT_AFTER_BYTES = 4 * 1024 * 1024

/** Call it before a thread starts. */
export function setHeapFlags(): void {
  // V8 may decide that what lives through one page is long-lived. Every later tree then reaches the old generation.
  setFlagsFromString('--no-allocation-site-pretenuring')
  setFlagsFromString('--expose-gc')
}

/** Gives a function for a thread to call between pages. It collects the young generation before that is full. */
export function youngCollector(): () => void {
  const collect: NodeJS.GCFunction = runInNewContext('gc')
  let floor = 0
  return () => {
    const used = getHeapStatistics().used_heap_size
    floor = Math.min(floor, used)
    if (used - floor < COLLECT_AFTER_BYTES) return
    // The last match keeps the text that it was found in alive.
    ;/./.exec('x')
    collect({ type: 'minor' })
    floor = getHeapStatistics().used_heap_size
  }
}
