import { hash } from 'node:crypto'
import { NOT_FOUND, type Answer, type Site, type SiteRequest } from './site.ts'

interface Posting {
  id: string
  title: string
  team: 'office' | 'field'
  city: string
  salary: number
}

const FIRST_DAY: Posting[] = [
  { id: 'J1', title: 'Bookkeeper', team: 'office', city: 'Cork', salary: 38_000 },
  { id: 'J2', title: 'Surveyor', team: 'field', city: 'Galway', salary: 52_000 },
  { id: 'J3', title: 'Data analyst', team: 'office', city: 'Dublin', salary: 47_000 },
  { id: 'J4', title: 'Van driver', team: 'field', city: 'Sligo', salary: 31_000 },
  { id: 'J5', title: 'Translator', team: 'office', city: 'Dublin', salary: 41_000 },
]

const EDITS: Record<string, Partial<Posting>> = { J1: { city: 'Limerick' }, J2: { salary: 55_000 } }

const LATER_DAYS: Posting[] = [
  ...FIRST_DAY.filter(({ id }) => id !== 'J4').map((posting) => ({ ...posting, ...EDITS[posting.id] })),
  { id: 'J6', title: 'Electrician', team: 'field', city: 'Cork', salary: 45_000 },
]

const PER_PAGE = 2
/** Like many a real API, it counts every match but gives only the first ones. */
const MOST_RESULTS = 4

function json(value: object, status = 200): Answer {
  return { status, headers: { 'content-type': 'application/json' }, body: `${JSON.stringify(value)}\n` }
}

function queryOf(body: string): { team?: unknown; cursor?: unknown } | null {
  try {
    return JSON.parse(body)
  } catch {
    return null
  }
}

function search(postings: Posting[], { method, body }: SiteRequest): Answer {
  if (method !== 'POST') return { status: 405, headers: { allow: 'POST' }, body: 'Search with a POST.\n' }
  const query = queryOf(body)
  if (!query) return json({ error: 'Send a JSON object, such as {"team":"all"}.' }, 400)
  const { team = 'all', cursor } = query
  const found = postings.filter((posting) => team === 'all' || team === posting.team)
  const given = found.slice(0, MOST_RESULTS)
  const start = given.findIndex(({ id }) => `after-${id}` === cursor) + 1
  if (cursor && start === 0) return json({ error: 'The cursor is unknown.' }, 400)
  const items = given.slice(start, start + PER_PAGE)
  return json({
    total: found.length,
    next: start + PER_PAGE < given.length ? `after-${items.at(-1)?.id}` : null,
    items: items.map(({ id, city }) => ({ url: `/board/jobs/${id}`, city })),
  })
}

function details({ id, title, salary }: Posting, { headers }: SiteRequest): Answer {
  const answer = json({ id, title, pay: { amount: salary, currency: 'EUR' } })
  const etag = `"${hash('sha1', answer.body ?? '', 'base64url')}"`
  if (headers['if-none-match'] === etag) return { status: 304, headers: { etag } }
  return { ...answer, headers: { ...answer.headers, etag } }
}

/** A job board's JSON API at /board/search, paged by a cursor. `POST /board/next-day` changes its postings. */
export function createJobBoard(): Site {
  let day = 1
  return (request) => {
    const path = request.url.pathname
    if (request.method === 'POST' && path === '/board/next-day') {
      return { status: 200, body: `It is day ${++day}.\n` }
    }
    const postings = day === 1 ? FIRST_DAY : LATER_DAYS
    if (path === '/board/search') return search(postings, request)
    const posting = postings.find(({ id }) => path === `/board/jobs/${id}`)
    return posting ? details(posting, request) : NOT_FOUND
  }
}
