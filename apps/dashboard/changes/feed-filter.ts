export interface FeedFilter {
  kind?: string
  host?: string
  from?: string
  to?: string
}

/** A day of a date input begins and ends in the browser's time zone, in which the times are shown too. */
function momentOn(day: string, time: string): string | undefined {
  const moment = new Date(`${day}T${time}`)
  return /^\d{4}-\d\d-\d\d$/.test(day) && !Number.isNaN(moment.getTime()) ? moment.toISOString() : undefined
}

/** The API's filter for what is in the controls, or what is wrong with it. */
export function feedFilter(typed: Required<FeedFilter>): { filter: FeedFilter } | { problem: string } {
  const [from, to] = [momentOn(typed.from, '00:00'), momentOn(typed.to, '23:59:59.999')]
  if (from && to && from > to) return { problem: '“From” is later than “To”.' }
  const site = typed.host.trim()
  const url = site.includes('://') ? site : `http://${site}`
  if (site && (/\s/.test(site) || !URL.canParse(url)))
    return { problem: '“Host” must be the name of a site, such as shop.example.' }
  return {
    filter: { kind: typed.kind || undefined, host: site ? new URL(url).hostname : undefined, from, to },
  }
}
