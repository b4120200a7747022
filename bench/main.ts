import { cpus, totalmem } from 'node:os'
import { parseArgs } from 'node:util'
import { hasPostgres, hasRedis } from '../test/support/servers.ts'
import { commitOneJob } from './commits.ts'
import { crawlPaced, crawlTwice, crawlWithScrapy, hasScrapy, type Figures } from './crawls.ts'
import { worstGrowth } from './growth.ts'
import { withHistory } from './history.ts'
import { compareParsers } from './html-parsers.ts'
import { crawlLargeBodies } from './large-bodies.ts'
import { closeSeries, exportSeries, listSeries } from './records.ts'
import { reportOnLog } from './report.ts'
import { answerDuringCrawl, crawlBacklog, crawlInputs, exportRecords, idle } from './scale.ts'
import { scrapeDuringBacklog, scrapeWhileIdle } from './scrape.ts'
import { crawlShops, crawlShopsWithScrapy } from './shops/crawls.ts'
import { watchShops } from './shops/storage.ts'
import { percentile } from './usage.ts'

const BENCHMARKS: Record<string, () => Promise<Figures>> = {
  shops: () => crawlShops('serve', 'fields'),
  'shops-preset': () => crawlShops('serve', 'preset'),
  'shops-embedded': () => crawlShops('embedded', 'fields'),
  'shops-scrapy': () => crawlShopsWithScrapy('fields'),
  'shops-scrapy-preset': () => crawlShopsWithScrapy('preset'),
  storage: watchShops,
  'html-parsers': compareParsers,
  commits: commitOneJob,
  crawl: () => crawlTwice('serve'),
  embedded: () => crawlTwice('embedded'),
  scrapy: crawlWithScrapy,
  paced: crawlPaced,
  'hosts-1000': () => crawlBacklog(1000),
  'hosts-10000': () => crawlBacklog(10_000),
  'large-bodies': () => crawlLargeBodies('serve'),
  'large-bodies-embedded': () => crawlLargeBodies('embedded'),
  api: answerDuringCrawl,
  inputs: crawlInputs,
  idle: () => idle('serve'),
  'idle-embedded': () => idle('embedded'),
  export: exportRecords,
  records: listSeries,
  'records-export': exportSeries,
  history: () => withHistory(365),
  'history-tenth': () => withHistory(36),
  scrape: () => scrapeWhileIdle('split'),
  'scrape-embedded': () => scrapeWhileIdle('embedded'),
  'scrape-backlog': scrapeDuringBacklog,
  report: () => reportOnLog('postgres'),
  'report-scrapes': () => reportOnLog('postgres', true),
  'report-embedded': () => reportOnLog('embedded'),
  growth: worstGrowth,
}

function refuse(message: string): never {
  console.error(message)
  process.exit(2)
}

function medians(runs: Figures[]): string {
  return Object.keys(runs[0] ?? {})
    .map((name) => ({
      name,
      median: percentile(
        runs.map((run) => run[name] ?? NaN),
        0.5,
      ),
    }))
    .filter(({ median }) => !Number.isNaN(median))
    .map(({ name, median }) => `${name} ${median.toFixed(median < 100 ? 1 : 0)}`)
    .join(', ')
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '1' } },
})
const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)
const unknown = names.find((name) => !(name in BENCHMARKS))
if (unknown)
  refuse(`There is no benchmark "${unknown}". Choose among: ${Object.keys(BENCHMARKS).join(', ')}.`)
if (!/^[1-9]\d*$/.test(values.runs)) refuse('--runs takes a whole number from 1.')
if (process.platform !== 'linux')
  refuse('The benchmarks need Linux, for its many loopback addresses and /proc.')
if (!hasPostgres || !hasRedis)
  refuse('The benchmarks need Postgres and Redis installed. They start their own servers.')

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
)
const leftOut = names.filter((name) => name.includes('scrapy') && !hasScrapy())
for (const name of leftOut) console.log(`${name}: left out, since Scrapy is not on PATH`)
const chosen = names
  .filter((name) => !leftOut.includes(name))
  .map((name) => ({ name, runs: [] as Figures[] }))
// The benchmarks take turns, so that a drift in the machine's speed affects them all alike.
for (let round = 1; round <= Number(values.runs); round++) {
  for (const { name, runs } of chosen) {
    runs.push(await BENCHMARKS[name]!())
    if (round === Number(values.runs)) console.log(`${name}: ${medians(runs)}`)
  }
}
await closeSeries()
