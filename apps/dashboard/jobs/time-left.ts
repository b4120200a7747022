import type { Estimate } from '../../client/index.ts'
import { duration } from '../words/numbers.ts'

const UNCOUNTED: Record<Estimate['uncounted'][number], string> = {
  links: 'links may add pages',
  paging: 'listings may have more pages',
  sitemaps: 'sitemaps may add pages',
  inputs: 'some inputs have not started',
  rendering: 'scripts take extra time',
  new_hosts: 'some hosts are not timed yet',
  many_hosts: 'not every host is counted',
  windows: 'crawl hours will add days',
}

const SECONDS_SHOWN_UNDER_MS = 600_000

/** Empty once the expected end has passed. */
export function timeLeftWords({ endsAt, uncounted: [cause] }: Estimate, now: number): string {
  const leftMs = Date.parse(endsAt) - now
  const stepMs = leftMs < SECONDS_SHOWN_UNDER_MS ? 1000 : 60_000
  const shownMs = (cause ? Math.floor : Math.round)(leftMs / stepMs) * stepMs
  if (shownMs <= 0) return ''
  return cause
    ? `at least ${duration(shownMs)} left (${UNCOUNTED[cause]})`
    : `about ${duration(shownMs)} left`
}
