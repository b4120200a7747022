import type { JobRequest } from '../../../apps/core/jobs/job-input.ts'
import { html, numbered } from '../../support/site.ts'
import type { Dice } from './dice.ts'
import type { Reply, SeenRequest } from './web.ts'

interface Session {
  /** The job that it was given to. */
  owner: string | undefined
  requestsLeft: number
  token?: string
  search?: { year: number; from: number }
}

export const COURT_HOST = 'a.example'
export const PAGE_SIZE = 2
const CASES_BY_YEAR = { 1900: 0, 2019: 5, 2020: 4 }

export const casesOf = (year: number) => numbered(CASES_BY_YEAR[year], `${year}-CF-`)
export const isCourtPath = (path: string) => ['/search', '/results', '/case'].includes(path)

/** The year that a request searches for, if it sends the search form. */
export function yearAskedBy({ body }: SeenRequest) {
  const sent = new URLSearchParams(body)
  return sent.has('find') ? Number(sent.get('year')) : undefined
}

/** A job that reads either the rows of the results, or the page behind each row. */
export function searchRequest(dice: Dice, followsRows: boolean) {
  const year = { input: 'year', type: 'number' } as const
  const years = dice.pick([
    [2019, 2020],
    [2020, 1900, 2019],
  ])
  return {
    urls: [
      {
        url: `http://${COURT_HOST}/search`,
        inputs: { year: years },
        steps: [{ form: '#main', set: { year: '{year}' } }],
      },
    ],
    paginate: { link: 'a.next', total: '.count' },
    maxAttempts: followsRows ? dice.pick([3, 4, 6]) : dice.pick([1, 2, 4]),
    ...(followsRows
      ? {
          follow: [{ each: 'tr.case', css: 'a', carry: { listed: 'td' } }],
          extract: { include: ['/case'], key: 'id', fields: { id: 'h1', year } },
        }
      : { extract: { each: 'tr.case', key: 'id', fields: { id: 'td', year } } }),
  } satisfies JobRequest
}

/**
 * A court's search. It keeps the current search and page in the session, takes each token once, pages by postback,
 * and links to a case only by its row. So a request at the wrong time gets another case, and no error.
 */
export function createCourt(dice: Dice) {
  const sessions = new Map<string, Session>()
  const redirectsPosts = dice.chance(0.5)
  const turnedBack: Reply = dice.chance(0.75)
    ? { status: 302, headers: { location: '/search' } }
    : { status: 440 }
  let tokens = 0

  function form(session: Session, inside = ''): Reply {
    session.token = `token-${++tokens}`
    const controls = `<input type="hidden" name="state" value="${session.token}"><input name="year">
      <input type="submit" name="find" value="Find">`
    const body = `<h1>Case search</h1><form id="main" method="post" action="/search">${controls}${inside}</form>`
    return { status: 200, body: html(body) }
  }

  function results(session: Session) {
    const { year, from } = session.search!
    const cases = casesOf(year)
    const rows = cases
      .slice(from, from + PAGE_SIZE)
      .map((id, row) => `<tr class="case"><td>${id}<td><a href="/case?row=${row}">View</a>`)
    const found = `<p class="count">${cases.length} cases</p><table>${rows.join('')}</table>`
    const next = `<a class="next" href="javascript:__doPostBack('grid','Next')">Next</a>`
    return form(session, from + PAGE_SIZE < cases.length ? found + next : found)
  }

  /** A job's first session always expires early, so that every run has a search to start again. */
  function openSession({ job }: SeenRequest): Reply {
    const isFirst = ![...sessions.values()].some(({ owner }) => owner === job)
    const session = { owner: job, requestsLeft: isFirst ? dice.between(1, 6) : dice.between(1, 40) }
    const cookie = `sid=session-${sessions.size + 1}`
    sessions.set(cookie, session)
    return { ...form(session), setCookies: [`${cookie}; Path=/; HttpOnly`] }
  }

  function post(session: Session, seen: SeenRequest): Reply | undefined {
    if (new URLSearchParams(seen.body).get('state') !== session.token) return undefined
    session.token = undefined
    const year = yearAskedBy(seen)
    if (year) session.search = { year, from: 0 }
    else session.search!.from += PAGE_SIZE
    return redirectsPosts ? { status: 303, headers: { location: '/results' } } : results(session)
  }

  function inSession(session: Session, seen: SeenRequest): Reply | undefined {
    if (seen.body !== undefined) return post(session, seen)
    if (seen.path === '/search') return form(session)
    if (!session.search) return undefined
    if (seen.path === '/results') return results(session)
    const { year, from } = session.search
    const id = casesOf(year)[from + Number(new URLSearchParams(seen.query).get('row'))]
    return id ? { status: 200, body: html(`<h1>${id}</h1>`) } : { status: 404 }
  }

  return {
    ownerOf: (cookie: string) => sessions.get(cookie)?.owner,
    answer(seen: SeenRequest): Reply {
      const session = sessions.get(seen.cookie ?? '')
      const isLive = session !== undefined && session.requestsLeft-- > 0
      if (!isLive && seen.path === '/search' && seen.body === undefined) return openSession(seen)
      const reply = isLive ? inSession(session, seen) : undefined
      seen.isTurnedBack = !reply
      return reply ?? turnedBack
    },
  }
}
