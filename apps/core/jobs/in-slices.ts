import { setImmediate as yieldToEventLoop } from 'node:timers/promises'

/** Works through a long list a slice at a time, and lets the process answer other calls in between. */
export async function inSlices<Item, Result>(
  items: Item[],
  size: number,
  work: (slice: Item[]) => Result[],
): Promise<Result[]> {
  const results: Result[][] = []
  for (let from = 0; from < items.length; from += size) {
    if (from > 0) await yieldToEventLoop()
    results.push(work(items.slice(from, from + size)))
  }
  return results.flat()
}
