import { EXIT } from '../exit-codes.ts'
import { inColumns } from './columns.ts'
import { write } from './destination.ts'
import { withControlsEscaped } from './terminal.ts'

export interface ListFlags {
  limit: number
  json?: true
}

interface List<Entry> {
  /** What is listed, in the plural. */
  noun: string
  /** `limit` is the size of a slice. */
  entries: (limit: number) => AsyncIterable<Entry>
  /** The headings, then the rows. */
  table: (entries: Entry[]) => string[][]
}

const LARGEST_SLICE = 1000

export function minuteOf(time: string): string {
  return time.slice(0, 16).replace('T', ' ')
}

/** Prints up to `limit` entries as columns or JSON lines, and says on stderr if there are none, or more. */
export async function printList<Entry>({ limit, json }: ListFlags, list: List<Entry>): Promise<number> {
  const entries: Entry[] = []
  for await (const entry of list.entries(Math.min(limit + 1, LARGEST_SLICE))) {
    if (entries.push(entry) > limit) break
  }
  if (entries.length === 0) {
    console.error(`There are no such ${list.noun}.`)
    return EXIT.completed
  }
  const shown = entries.slice(0, limit)
  const lines = json
    ? shown.map((entry) => withControlsEscaped(JSON.stringify(entry)))
    : inColumns(list.table(shown))
  await write(lines.map((line) => `${line}\n`))
  if (entries.length > limit)
    console.error(`There are more ${list.noun} than these ${limit}. Give a higher --limit.`)
  return EXIT.completed
}
