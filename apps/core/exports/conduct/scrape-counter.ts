import type { Pack } from '../../store/queries/packed-entries.ts'

const REMEMBERED = 100_000
const SLOTS = 2 ** 18

/** Where a hash table has this number, or else the empty slot for it. A Set takes a second longer for a million. */
function slotOf(table: Float64Array, number: number): number {
  let slot = number & (SLOTS - 1)
  while (table[slot] !== 0 && table[slot] !== number) slot = (slot + 1) % SLOTS
  return slot
}

/** Gives a function that counts the scrapes in a pack that are new at its host. It remembers at least the last `REMEMBERED`. */
export function createScrapeCounter(): (pack: Pick<Pack, 'scrapes'>) => number {
  let [older, latest] = [new Float64Array(SLOTS), new Float64Array(SLOTS)]
  let size = 0
  return ({ scrapes }) => {
    let count = 0
    for (const text of scrapes?.split(' ') ?? []) {
      const scrape = Number(text)
      const slot = slotOf(latest, scrape)
      if (latest[slot] === scrape) continue
      latest[slot] = scrape
      if (older[slotOf(older, scrape)] !== scrape) count++
      if (++size % REMEMBERED === 0) [older, latest] = [latest, older.fill(0)]
    }
    return count
  }
}
