import { casesOf, COURT_HOST, PAGE_SIZE, yearAskedBy } from './court.ts'
import { describeRequest } from './site-checks.ts'
import { rowsOf } from './store-checks.ts'
import type { SimulatedJob, World } from './world.ts'

const yearsOf = ({ request }: SimulatedJob): number[] => (request.urls as any)[0].inputs.year
const postsOf = ({ web }: World, job: SimulatedJob) =>
  web.log.filter((seen) => seen.job === job.name && seen.body !== undefined)

/** How often the job started its search for a year. Each start has a token of its own. */
function startsOf(world: World, job: SimulatedJob, year: number) {
  const sent = postsOf(world, job).filter((seen) => yearAskedBy(seen) === year)
  return new Set(sent.map(({ body }) => body)).size
}

export function countRestarts(world: World) {
  return world.jobs
    .filter(({ isSearch }) => isSearch)
    .flatMap((job) => yearsOf(job).map((year) => Math.max(0, startsOf(world, job, year) - 1)))
    .reduce((sum, count) => sum + count, 0)
}

function* postFaults(world: World, job: SimulatedJob) {
  const posts = postsOf(world, job)
  const most = job.request.maxAttempts!
  for (const [index, seen] of posts.entries()) {
    const times = posts.slice(0, index + 1).filter(({ body }) => body === seen.body).length
    if (times > most) yield `a POST was sent ${times} times: ${describeRequest(seen)}`
  }
  for (const year of yearsOf(job)) {
    const starts = startsOf(world, job, year)
    if (starts > most) yield `the search for ${year} was started ${starts} times`
  }
}

function* orderFaults(world: World, job: SimulatedJob, pages: any[]) {
  const searches = postsOf(world, job).filter(yearAskedBy)
  for (const [index, seen] of searches.entries()) {
    const earlier = searches[index - 1] && yearAskedBy(searches[index - 1]!)
    if (!earlier || earlier === yearAskedBy(seen)) continue
    const goesOn =
      searches.slice(index).some((later) => yearAskedBy(later) === earlier) ||
      pages.some((page) => page.year === earlier && page.fetched_at?.getTime() > seen.start)
    if (goesOn) yield `a search began before that for ${earlier} was done: ${describeRequest(seen)}`
  }
}

const hasFormReturned = ({ warnings }) => warnings?.some(({ code }) => code === 'form_returned')

/** What a fetched page must hold, going by its search and its place in it. */
function expectedOn(job: SimulatedJob, page) {
  const { year, depth, lineage } = page
  if (depth > 0) {
    const { listed } = lineage.carried
    return casesOf(year).includes(listed) ? [[listed, year]] : null
  }
  if (job.request.follow || hasFormReturned(page)) return []
  const from = ((page.page_number ?? 1) - 1) * PAGE_SIZE
  return casesOf(year)
    .slice(from, from + PAGE_SIZE)
    .map((id) => [id, year])
}

async function* recordFaults(world: World, job: SimulatedJob, row, pages: any[]) {
  const fetched = pages.filter(({ outcome }) => outcome === 'fetched')
  for (const page of fetched) {
    const [found, expected] = [page.found.map(({ id, year }) => [id, year]), expectedOn(job, page)]
    if (String(found) !== String(expected))
      yield `a wrong value: ${page.url} has ${found}, not ${String(expected)}`
  }

  const ids = fetched.flatMap(({ found }) => found.map(({ id }) => id))
  if (new Set(ids).size < ids.length) yield `a record is doubled: ${ids.join()}`
  const kept = await rowsOf(
    world,
    'SELECT 1 FROM records r JOIN series_hosts h ON h.id = r.series_host_id WHERE h.series = $1',
    [row.series],
  )
  const { seen = 0 } = row.records
  if (seen !== ids.length || kept.length !== ids.length)
    yield `its pages have ${ids.length} records, but it counts ${seen} and keeps ${kept.length}`

  const lost = yearsOf(job)
    .flatMap(casesOf)
    .filter((id) => !ids.includes(id))
  const saysSo = row.status !== 'completed' || row.reason !== null || pages.some(hasFormReturned)
  if (lost.length > 0 && !(saysSo && row.gap)) yield `it lost ${lost.join()} and does not say so`
  if (row.gap && !saysSo) yield `its host is incomplete as ${row.gap.code}, and nothing says why`
  if (lost.length === 0 && row.reason?.code === 'incomplete')
    yield `it lost nothing, but ${row.reason.message}`
}

async function* inputFaults(world: World, job: SimulatedJob, row, pages: any[]) {
  const [entry] = await rowsOf(
    world,
    'SELECT stop AS total, next AS started FROM job_input_ranges WHERE job_id = $1',
    [job.id],
  )
  const started = pages.filter(({ depth, page_number: number }) => depth === 0 && number === null).length
  const counted = [row.inputs_started, row.inputs_total, entry.started, entry.total]
  const { length: total } = yearsOf(job)
  if (String(counted) !== String([started, total, started, total]))
    yield `it started ${started} of ${total} inputs, but counts ${counted.join()}`
}

async function* jobFaults(world: World, job: SimulatedJob) {
  const [row] = await rowsOf(
    world,
    'SELECT j.*, h.gap FROM jobs j JOIN job_hosts h ON h.job_id = j.id WHERE j.id = $1 AND h.host = $2',
    [job.id, COURT_HOST],
  )
  const pages = await rowsOf(
    world,
    `SELECT p.*, (p.lineage->'inputs'->>'year')::int AS year, coalesce(p.records, s.records, '[]') AS found
     FROM pages p LEFT JOIN states s ON s.id = p.state_id WHERE job_id = $1 ORDER BY p.id`,
    [job.id],
  )
  yield* postFaults(world, job)
  yield* orderFaults(world, job, pages)
  yield* recordFaults(world, job, row, pages)
  yield* inputFaults(world, job, row, pages)
}

/** The promises about searches and sessions, as the court's log and the tables show them. */
export async function searchFaults(world: World) {
  const { log, court } = world.web
  const faults = log
    .filter(({ cookie, job, host }) => cookie && (host !== COURT_HOST || court?.ownerOf(cookie) !== job))
    .map((seen) => `a cookie that is not its own: ${describeRequest(seen)}`)
  for (const job of world.jobs.filter(({ isSearch }) => isSearch)) {
    for await (const fault of jobFaults(world, job)) faults.push(`${job.name}: ${fault}`)
  }
  const left = await rowsOf(world, 'SELECT host FROM job_hosts WHERE session IS NOT NULL')
  return [...faults, ...left.map(({ host }) => `a session is left at ${host}`)]
}
