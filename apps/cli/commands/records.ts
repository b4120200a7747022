import type { SeriesRecord } from '../../client/index.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { minuteOf, printList, type ListFlags } from '../output/list.ts'
import { shortValue } from '../output/values.ts'
import { checkedSeries, recordQueryOf, type RecordFlags } from './series-flags.ts'

/** Fields keep their own letter case, as --where and --sort need it. One that is empty in every row is left out. */
function tableOf(records: SeriesRecord[]): string[][] {
  const values = records.map(({ fields }) => new Map(Object.entries(fields)))
  const names = [...new Set(values.flatMap((fields) => [...fields.keys()]))].filter((name) =>
    values.some((fields) => shortValue(fields.get(name)) !== ''),
  )
  const rows = records.map(({ state, changedAt, pageUrl }, index) => [
    ...names.map((name) => shortValue(values[index]?.get(name))),
    state,
    minuteOf(changedAt),
    pageUrl,
  ])
  return [[...names, 'STATE', 'CHANGED (UTC)', 'PAGE'], ...rows]
}

export function listRecords(typed: string, flags: ServiceFlags & ListFlags & RecordFlags): Promise<number> {
  const path = { series: checkedSeries(typed) }
  return withService(flags, 'stored data', (client) =>
    printList(flags, {
      noun: 'records',
      entries: (limit) => client.iterate('listRecords', { path, query: { ...recordQueryOf(flags), limit } }),
      table: tableOf,
    }),
  )
}
