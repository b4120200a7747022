import { randomUUID } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { HTML, NOT_FOUND, htmlDocument, type Answer, type Site } from './site.ts'

interface Session {
  /** The token of the last form shown. It is good for one POST. */
  token?: string
  year?: string
  offset: number
}

const CASES = [
  { number: 'DEMO-24-1', parties: 'Example Ltd v Sample Co', filed: '2024-02-12', status: 'Settled' },
  { number: 'DEMO-24-2', parties: 'Mock Mills v Dummy Dairy', filed: '2024-05-03', status: 'Dismissed' },
  { number: 'DEMO-24-3', parties: 'Sample Co v Pretend Press', filed: '2024-08-19', status: 'Decided' },
  { number: 'DEMO-24-4', parties: 'Dummy Dairy v Example Ltd', filed: '2024-11-27', status: 'Open' },
  { number: 'DEMO-25-1', parties: 'Pretend Press v Mock Mills', filed: '2025-01-15', status: 'Settled' },
  { number: 'DEMO-25-2', parties: 'Example Ltd v Mock Mills', filed: '2025-06-30', status: 'Open' },
]

const SEARCH = '/court/search'
const PER_PAGE = 3
const MOST_SESSIONS = 1000
const SESSION_MS = 20 * 60_000
const START_AGAIN: Answer = { status: 303, headers: { location: SEARCH } }
const POSTBACK = `<script>
function __doPostBack(target, argument) {
  const form = document.forms.search
  form.__EVENTTARGET.value = target
  form.__EVENTARGUMENT.value = argument
  form.submit()
}
</script>`

function page(title: string, main: string): Answer {
  const body = htmlDocument(`${title} | Practice Court`, `<h1>${title}</h1>\n${main}`)
  return { status: 200, headers: { 'content-type': HTML, 'cache-control': 'no-store' }, body }
}

function searchPage(session: Session, results = ''): Answer {
  session.token = randomUUID()
  return page(
    'Case search',
    `<p>Search the Practice Court's cases of 2024 and 2025. They are all made up.</p>
<form id="search" method="post" action="${SEARCH}">
<input type="hidden" name="token" value="${session.token}">
<input type="hidden" name="__EVENTTARGET">
<input type="hidden" name="__EVENTARGUMENT">
<label>Year filed <input name="year" size="4"></label>
<input type="submit" name="find" value="Search">
${results}
</form>
${POSTBACK}`,
  )
}

function resultsOf({ year, offset }: Session): string {
  const found = CASES.filter(({ filed }) => filed.slice(0, 4) === year)
  const rows = found
    .slice(offset, offset + PER_PAGE)
    .map(
      ({ number, filed }) =>
        `<tr class="case"><td><a href="/court/case?number=${number}">${number}</a></td><td class="filed">${filed}</td></tr>`,
    )
  const next = `<a class="next" href="javascript:__doPostBack('results','Page$Next')">Next</a>`
  return `<p class="count">Cases found: ${found.length}</p>
<table>
<tr><th>Case</th><th>Filed</th></tr>
${rows.join('\n')}
</table>
${offset + PER_PAGE < found.length ? next : ''}`
}

function submit(session: Session, form: URLSearchParams): Answer {
  if (form.get('token') !== session.token) return START_AGAIN
  if (form.get('__EVENTARGUMENT') === 'Page$Next') session.offset += PER_PAGE
  else Object.assign(session, { year: form.get('year')?.trim(), offset: 0 })
  return searchPage(session, resultsOf(session))
}

function casePage(number: string | null): Answer {
  const found = CASES.find((candidate) => candidate.number === number)
  if (!found) return NOT_FOUND
  return page(
    found.number,
    `<dl>
<dt>Parties</dt><dd class="parties">${found.parties}</dd>
<dt>Status</dt><dd class="status">${found.status}</dd>
</dl>
<p><a href="${SEARCH}">New search</a></p>`,
  )
}

/** A court's case search at /court/search. It keeps each search in a session, and pages it by postback. */
export function createCourt(): Site {
  const sessions = new LRUCache<string, Session>({
    max: MOST_SESSIONS,
    ttl: SESSION_MS,
    updateAgeOnGet: true,
  })

  function openSession(): Answer {
    const id = randomUUID()
    const session: Session = { offset: 0 }
    sessions.set(id, session)
    const answer = searchPage(session)
    return { ...answer, headers: { ...answer.headers, 'set-cookie': `court=${id}; Path=/court; HttpOnly` } }
  }

  return ({ method, url, headers, body }) => {
    const session = sessions.get(/\bcourt=([\w-]+)/.exec(headers.cookie ?? '')?.[1] ?? '')
    if (url.pathname === '/court/case')
      return session ? casePage(url.searchParams.get('number')) : START_AGAIN
    if (url.pathname !== SEARCH) return NOT_FOUND
    if (method === 'POST') return session ? submit(session, new URLSearchParams(body)) : START_AGAIN
    return session ? searchPage(session) : openSession()
  }
}
