import { section } from './section.ts'
import type { Tour } from './tour.ts'

/** Prints how the crawler behaved, from the shop's own log. */
export function showManners(tour: Tour): void {
  const { hits } = tour.shop
  const pauses = hits.slice(1).map((hit, index) => {
    const previous = hits[index] ?? hit
    return { ms: Math.floor(hit.at - previous.at), isAfterRefusal: previous.status === 429 }
  })
  const shortest = (some: typeof pauses): string => `${Math.min(...some.map(({ ms }) => ms))} ms`
  const afterRefusals = pauses.filter((pause) => pause.isAfterRefusal)
  const rows = [
    ['Requests', `${hits.length}, from ${[...new Set(hits.map((hit) => hit.userAgent))].join(', ')}`],
    ['Shortest pause', `${shortest(pauses)} (${tour.pauseMs} ms required)`],
  ]
  if (afterRefusals.length > 0) rows.push(['After a 429', `${shortest(afterRefusals)} (it asked for 1 s)`])
  section(tour, 'As the shop saw it', rows)
}
