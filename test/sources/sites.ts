import { randomUUID } from 'node:crypto'
import { html, numbered, redirect, status, type Hit, type Reply } from '../support/site.ts'

export const json = (value: unknown, headers = {}) => ({
  body: JSON.stringify(value),
  headers: { 'content-type': 'application/json', ...headers },
})
export const queryOf = (hit: Hit) => new URL(hit.path, 'http://site').searchParams
export const column = (pages: any[], field: string) =>
  pages.flatMap((page): string[] => page.records.map((record) => record[field])).toSorted()
export const verdict = ({ job }) => [job.status, job.reason?.code ?? null]

export const casesOf = (year: string | number) => numbered(7, `${year}-CF-`)

interface CourtOptions {
  /** Whether the site forgets every session at this request. */
  forgets?: (hit: Hit, posts: number) => boolean
  /** It answers a POST with a redirect to the results. */
  redirects?: boolean
  /** It shows a notice first, once in each session. */
  hasNotice?: boolean
}

/** A court's search: a session, a token that is good once, the search kept on the server, and links that name a row. */
export function court({ forgets = () => false, redirects = false, hasNotice = false }: CourtOptions = {}) {
  const sessions = new Map<string, any>()
  let posts = 0
  const form = (session, inside = '') =>
    html(`<h1>Case search</h1><form id="main" method="post" action="/search">
      <input type="hidden" name="state" value="${(session.token = randomUUID())}"><input name="year">
      <input type="submit" name="find" value="Find">${inside}</form>`)

  function results(session) {
    const cases = session.year === '1900' ? [] : casesOf(session.year)
    const rows = cases
      .slice(session.from, session.from + 3)
      .map((id, row) => `<tr class="case"><td>${id}<td><a href="/case?row=${row}">View</a>`)
    const next = `<a class="next" href="javascript:__doPostBack('grid','Next')">Next</a>`
    const found = `<p class="count">${cases.length} cases</p><table>${rows.join('')}</table>`
    return form(session, found + (session.from + 3 < cases.length ? next : ''))
  }

  function route(hit: Hit): Reply {
    if (forgets(hit, (posts += Number(hit.method === 'POST')))) sessions.clear()
    const session = sessions.get(/sid=([\w-]+)/.exec(hit.headers.cookie ?? '')?.[1] ?? '')
    const start = (known) =>
      hasNotice && !known.hasAgreed
        ? html('<form id="notice" method="post" action="/agree"><button>I agree</button></form>')
        : form(known)
    if (hit.method === 'GET' && hit.path === '/search') {
      if (session) return start(session)
      const id = randomUUID()
      sessions.set(id, {})
      return { body: start(sessions.get(id)), headers: { 'set-cookie': `sid=${id}; Path=/; HttpOnly` } }
    }
    if (!session) return redirect('/search')
    if (hit.path === '/agree') return form(Object.assign(session, { hasAgreed: true }))
    if (hit.path === '/results') return results(session)
    if (hit.method === 'GET')
      return html(`<h1>${casesOf(session.year)[session.from + Number(queryOf(hit).get('row'))]}</h1>`)
    const sent = new URLSearchParams(hit.body)
    if (sent.get('state') !== session.token) return redirect('/search')
    if (sent.has('find')) Object.assign(session, { year: sent.get('year'), from: 0 })
    else if (sent.get('__EVENTARGUMENT') === 'Next') session.from += 3
    else return status(422)
    return redirects ? status(303, { location: '/results' }) : results(session)
  }
  return { routes: { '*': route }, sessions }
}

export const searchOf = (site, years = [2019, 2020], firstSteps: object[] = []) => ({
  urls: [
    {
      url: site.url('/search'),
      inputs: { year: years },
      steps: [...firstSteps, { form: '#main', set: { year: '{year}' } }],
    },
  ],
  paginate: { link: 'a.next', total: '.count' },
  extract: { each: 'tr.case', key: 'id', fields: { id: 'td', year: { input: 'year', type: 'number' } } },
})
