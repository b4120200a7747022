import type { Input } from '../../client/index.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { EXIT, UsageError } from '../exit-codes.ts'
import { outputOf, write } from '../output/destination.ts'
import { download } from '../output/download.ts'

type Query = NonNullable<Input<'getPeriodReport'>['query']>

export type ReportFlags = ServiceFlags & Query & { out?: string }

function formatOf({ format, out = '' }: ReportFlags): Query['format'] {
  if (format) return format
  if (/\.html?$/i.test(out)) return 'html'
  const misleading = /\.(?:pdf|csv|xlsx?|docx?)$/i.exec(out)?.[0]
  if (!misleading) return 'json'
  throw new UsageError(
    `--out cannot write ${misleading}. End the name in .html, which a browser can print, or in .json.`,
  )
}

export function report(flags: ReportFlags): Promise<number> {
  const { host, from, to, after, out } = flags
  const query = { host, from, to, after, format: formatOf(flags) }
  // Only the path is wanted of it: any text format has it checked alike.
  const { path } = outputOf({ out, format: 'jsonl' }, ['jsonl'])
  return withService(flags, 'stored data', async (client) => {
    if (query.format === 'html') {
      await write(download(await client.raw('getPeriodReport', { query }), 'Run the command again.'), path)
    } else {
      const answer = await client.call('getPeriodReport', { query })
      for (const { message } of answer.warnings) console.error(message)
      await write([`${JSON.stringify(answer, null, 2)}\n`], path)
    }
    return EXIT.completed
  })
}
