import { RequestError } from '../../../apps/core/request-error.ts'
import type { Store } from '../../../apps/core/store/store.ts'
import { createJob } from '../../../apps/core/store/jobs/create-job.ts'
import { setHostPolicy } from '../../../apps/core/store/hosts/host-control.ts'
import { cancelJob, pauseJob, resumeJob } from '../../../apps/core/store/jobs/job-control.ts'
import { searchRequest } from './court.ts'
import { startWorker, type SimulatedWorker, type Spell } from './worker.ts'
import { jobInputFor, type SimulatedJob, type World } from './world.ts'

type Mishap = (world: World, operator: Store) => void | Promise<void>

/** No webhook sender runs, so the webhook only fills the outbox. */
const WEBHOOK = { url: 'https://hooks.example/', secret: `whsec_${Buffer.alloc(24).toString('base64')}` }

const spellOf = ({ timeline, dice }: World, kind: Spell['kind']): Spell => {
  const from = timeline.clock.now()
  const ms = dice.chance(0.7) ? dice.between(19_000, 32_000) : dice.between(300, 19_000)
  return { kind, from, until: from + ms }
}

/** Strikes the next worker to reach a moment, where a fault does the most harm. */
function aimed(what: string, strike: (world: World, worker: SimulatedWorker) => void): Mishap {
  return (world) => {
    const moment = world.dice.pick(world.moments)
    world.traps.push({
      moment,
      spring(worker) {
        if (worker.isDead || worker.frozenUntil > world.timeline.clock.now()) return
        world.note(`${worker.name} ${what} at its ${moment}`)
        strike(world, worker)
      },
    })
  }
}

function replaceSoon(world: World) {
  world.timeline.after(world.dice.between(500, 8000), world.timeline.world, () => startWorker(world))
}

function ignoreEnded(error: unknown) {
  if (!(error instanceof RequestError && error.kind === 'conflict')) throw error
}

export async function resume({ timeline }: World, operator: Store, job: SimulatedJob) {
  const halt = job.halts.at(-1)
  if (job.isCancelled || halt?.until !== Infinity) return
  halt.until = timeline.clock.now()
  await resumeJob(operator, job.id).catch(ignoreEnded)
}

function crawlRequest({ dice, web, jobs }: World) {
  const sites = web.sites.filter((_, index) => index === jobs.length % web.sites.length || dice.chance(0.6))
  return {
    urls: sites.flatMap(({ host }) => ['/', '/away', '/astray'].map((path) => `http://${host}${path}`)),
    follow: true,
    delayMs: dice.pick([undefined, 1500, 4000]),
    extract: { fields: { path: 'h1' } },
  }
}

export async function addJob(world: World, operator: Store) {
  const { dice, web, jobs } = world
  const name = `job-${jobs.length + 1}`
  const isSearch = web.court !== undefined
  const request = {
    ...(isSearch ? searchRequest(dice, jobs.length === 0 || dice.chance(0.25)) : crawlRequest(world)),
    name,
    timeoutMs: 60_000,
    headers: { 'accept-language': name },
    webhook: WEBHOOK,
  }
  world.note(
    `${name} starts${isSearch ? ` to search, with maxAttempts ${jobInputFor(request).spec.maxAttempts}` : ''}`,
  )
  jobs.push({
    id: await createJob(operator, jobInputFor(request)),
    name,
    request,
    isSearch,
    halts: [],
    isCancelled: false,
  })
}

export const MISHAPS = {
  kill: aimed('is killed', (world, worker) => {
    worker.isDead = true
    worker.spells.push({ kind: 'dead', from: world.timeline.clock.now(), until: Infinity })
    world.web.hangUpOn(worker)
    if (!worker.isStopping) replaceSoon(world)
  }),
  stop: aimed('is told to stop', (world, worker) => {
    if (worker.isStopping) return
    worker.isStopping = true
    world.timeline.after(0, worker, () => worker.stop())
    replaceSoon(world)
  }),
  freeze: aimed('freezes', (world, worker) => {
    const spell = spellOf(world, 'frozen')
    worker.spells.push(spell)
    worker.frozenUntil = spell.until
  }),
  cutOff: aimed('is cut off', (world, worker) => void worker.spells.push(spellOf(world, 'cut off'))),
  outage: aimed('loses the database', (world) => {
    const spell = spellOf(world, 'outage')
    world.outages.push(spell)
    for (const worker of world.workers) worker.spells.push(spell)
  }),
  /** An outage that the service cannot tell from any other error, as behind a connection pooler. */
  unlistedOutage: aimed('sees every statement rejected', (world) => {
    const spell = spellOf(world, 'outage')
    world.rejections.push({ ...spell, statements: /^/ })
    world.outages.push(spell)
    for (const worker of world.workers) worker.spells.push(spell)
  }),
  /** Leases still work, so no worker has an excuse for a broken hold, a second request or a missing log entry. */
  rejection: aimed('sees some writes rejected', (world) => {
    const statements = world.dice.pick([
      /^BEGIN/,
      /INSERT INTO requests/,
      /UPDATE pages/,
      /SET (hold_reason|blocked_at)/,
    ])
    world.rejections.push({ ...spellOf(world, 'outage'), statements })
  }),
  lostAnswer: aimed('will miss an answer', ({ dice }, worker) => {
    worker.losesAnswerTo = dice.pick(['statement', 'transaction', 'transaction'] as const)
  }),
  directFetch({ dice, timeline, web, workers, note }) {
    const worker = dice.pick(workers.slice(-2))
    const url = `http://${dice.pick(web.sites).host}${dice.pick(['/direct', '/away', '/private/direct'])}`
    note(`${worker.name} fetches ${url}`)
    timeline.after(0, worker, () => worker.isStopping || worker.startDirectFetch(url))
  },
  async laneChange({ dice, timeline, web, sharedLane, note }, operator) {
    const { host } = dice.pick(web.sites)
    const membership = sharedLane.find((each) => each.host === host && each.until === Infinity)
    note(`${host} ${membership ? 'leaves' : 'joins'} the shared lane`)
    if (membership) membership.until = timeline.clock.now()
    await setHostPolicy(operator, host, membership ? {} : { lane: 'shared' })
    if (!membership) sharedLane.push({ host, from: timeline.clock.now(), until: Infinity })
  },
  async control(world, operator) {
    const { dice, timeline, jobs, note } = world
    const job = dice.pick(jobs)
    if (job.isCancelled) return
    if (job.halts.at(-1)?.until === Infinity && dice.chance(0.8)) {
      note(`${job.name} is resumed`)
      return resume(world, operator, job)
    }
    job.isCancelled = dice.chance(0.2)
    note(`${job.name} is ${job.isCancelled ? 'cancelled' : 'paused'}`)
    await (job.isCancelled ? cancelJob : pauseJob)(operator, job.id).catch(ignoreEnded)
    if (job.halts.at(-1)?.until !== Infinity) job.halts.push({ from: timeline.clock.now(), until: Infinity })
  },
} satisfies Record<string, Mishap>

export type MishapName = keyof typeof MISHAPS
