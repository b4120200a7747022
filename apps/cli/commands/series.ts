import type { Series } from '../../client/index.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { minuteOf, printList, type ListFlags } from '../output/list.ts'

const HEADINGS = ['SERIES', 'LAST RUN (UTC)', 'STATUS', 'HOSTS', 'PRESENT', 'GONE', 'UNWATCHED', 'WARNINGS']

function rowOf({ series, lastRun, hosts, counts, warningCount }: Series): string[] {
  const numbers = [hosts, counts.present, counts.gone, counts.unwatched, warningCount].map(String)
  const status = `${lastRun?.status ?? ''}${lastRun?.incompleteHosts ? ', with gaps' : ''}`
  return [series, minuteOf(lastRun?.createdAt ?? ''), status, ...numbers]
}

export function listSeries(flags: ServiceFlags & ListFlags): Promise<number> {
  return withService(flags, 'stored data', (client) =>
    printList(flags, {
      noun: 'series',
      entries: (limit) => client.iterate('listSeries', { query: { limit } }),
      table: (all) => [HEADINGS, ...all.map(rowOf)],
    }),
  )
}
