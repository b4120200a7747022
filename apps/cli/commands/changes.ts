import type { RecordChange } from '../../client/index.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { minuteOf, printList, type ListFlags } from '../output/list.ts'
import { shortValue } from '../output/values.ts'
import { jobWithId } from './job-with-id.ts'
import { changeQueryOf, checkedSeries, type ChangeFlags } from './series-flags.ts'

const HEADINGS = ['AT (UTC)', 'KIND', 'RECORD', 'FIELD', 'BEFORE', 'AFTER', 'PAGE']

function rowsOf({ at, kind, key, fields, diff, pageUrl }: RecordChange): string[][] {
  const record = shortValue(fields.name ?? fields.title ?? key ?? Object.values(fields)[0])
  const differences = diff.map(({ field, before, after }) => [field, shortValue(before), shortValue(after)])
  return (differences.length > 0 ? differences : [['', '', '']]).map((cells) => [
    minuteOf(at),
    kind,
    record,
    ...cells,
    pageUrl,
  ])
}

export function listChanges(typed: string, flags: ServiceFlags & ListFlags & ChangeFlags): Promise<number> {
  const series = checkedSeries(typed)
  const filters = changeQueryOf(flags)
  return withService(flags, 'stored data', async (client) => {
    const job = await jobWithId(client, series)
    return printList(flags, {
      noun: 'changes',
      entries: (limit) =>
        job
          ? client.iterate('listJobChanges', { path: { id: job.id }, query: { ...filters, limit } })
          : client.iterate('listChanges', { path: { series }, query: { ...filters, limit } }),
      table: (changes) => [HEADINGS, ...changes.flatMap(rowsOf)],
    })
  })
}
