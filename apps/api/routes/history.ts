import { Type } from 'typebox'
import { hostOf } from '../../core/host-name.ts'
import { checkedHost, checkedUrl } from '../../core/jobs/checks.ts'
import { RequestError } from '../../core/request-error.ts'
import type { UrlSet } from '../../core/store/by-url.ts'
import { erase } from '../../core/store/erasure/erase.ts'
import { previewErasure } from '../../core/store/erasure/preview.ts'
import { listHistory } from '../../core/store/queries/history.ts'
import type { Listing } from '../../core/store/queries/listing.ts'
import { getSnapshotBody, listSnapshots } from '../../core/store/queries/snapshots.ts'
import type { Api, RouteContext } from '../context.ts'
import { fileOf, idOf, listQuery, noContent, optionalText, text } from '../schemas/common.ts'
import { ErasurePreview, erasureQuery } from '../schemas/erasure.ts'
import { SnapshotList, StateList } from '../schemas/history.ts'
import { momentOf } from '../typed-time.ts'

const tags = ['History']

/** A stored page may run no script, and may load nothing from its site, which would be a request outside the gate. */
const SNAPSHOT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"

/** A rendered page is stored with its `#route`, and any other without. */
function storedForms(typed: string): string[] {
  return [...new Set([checkedUrl('url', typed, true), checkedUrl('url', typed)])]
}

/** Whoever asks for an erasure may not know with which scheme a page was fetched, or whether with `www.`. */
function spellings(url: string): string[] {
  const rest = url.replace(/^https?:\/\/(www\.)?/, '')
  const all = ['http://', 'https://', 'http://www.', 'https://www.'].map((start) => start + rest)
  return all.filter((other) => URL.canParse(other) && hostOf(other) === hostOf(url))
}

function toErase({ url, host }: { url?: string; host?: string }): UrlSet {
  if (url && !host) return { host: hostOf(checkedUrl('url', url)), urls: storedForms(url).flatMap(spellings) }
  if (host && !url) return { host: checkedHost(host), urls: null }
  throw new RequestError('invalid', 'Give either url or host, to say what to erase.')
}

async function listedUnder<Item>(
  typed: string,
  list: (url: string) => Promise<Listing<Item>>,
): Promise<Listing<Item>> {
  const [url = '', bare] = storedForms(typed)
  const listing = await list(url)
  return listing.items.length === 0 && bare ? list(bare) : listing
}

export function historyRoutes(api: Api, { store, db }: RouteContext): void {
  api.get('/series/:series/history', {
    schema: {
      operationId: 'listHistory',
      summary: "List the versions of a URL's records",
      description: 'Newest first. The history outlives deleted jobs.',
      tags,
      params: Type.Object({ series: text('The name of the series, percent-encoded.') }),
      querystring: listQuery({ url: text("The page's URL, percent-encoded.") }),
      response: { 200: StateList },
    },
    handler: async ({ params, query }) =>
      listedUnder(query.url, (url) => listHistory(store.database, params.series, url, query)),
  })

  api.get('/snapshots', {
    schema: {
      operationId: 'listSnapshots',
      summary: "List a URL's stored versions",
      description: 'Newest first. A page that changes and changes back has three.',
      tags,
      querystring: listQuery({
        url: text("The page's URL, or one that redirected to it, percent-encoded."),
        at: optionalText(50, 'Only the version known at this time. A date alone means its end, in UTC.'),
      }),
      response: { 200: SnapshotList },
    },
    async handler({ query }) {
      const at = momentOf('at', query.at)
      return listedUnder(query.url, (url) => listSnapshots(store.database, { ...query, url, at }))
    },
  })

  api.get('/snapshots/:id/body', {
    schema: {
      operationId: 'getSnapshotBody',
      summary: "Read a snapshot's bytes",
      tags,
      params: idOf('snapshot'),
      response: { 200: fileOf('The stored bytes, with their own type and charset, sandboxed.', '*/*') },
    },
    async handler({ params }, reply) {
      const { contentType, bytes } = await getSnapshotBody(db, params.id)
      return reply.header('content-security-policy', SNAPSHOT_POLICY).type(contentType).send(bytes)
    },
  })

  api.get('/snapshots/erasure', {
    schema: {
      operationId: 'previewErasure',
      summary: 'See what an erasure would take',
      description: 'Erases nothing. It also names the schedules that could fetch the pages again.',
      tags,
      querystring: erasureQuery,
      response: { 200: ErasurePreview },
    },
    handler: async ({ query }) => previewErasure(store.database, toErase(query)),
  })

  api.delete('/snapshots', {
    config: { access: 'admin' },
    schema: {
      operationId: 'eraseSnapshots',
      summary: 'Erase what is stored of a URL or a host',
      description: 'Erases the bodies and every record made from them. It cannot be undone.',
      tags,
      querystring: erasureQuery,
      response: { 204: noContent('Nothing of it is left.') },
    },
    async handler({ query }, reply) {
      await erase(store, toErase(query))
      return reply.code(204).send(null)
    },
  })
}
