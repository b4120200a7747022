import { canonicalJson, keyOf } from '../keys.ts'
import type { Post, Target } from '../reading/navigation/navigation.ts'
import { formPost, jsonPost, paramOf, withParam } from '../reading/navigation/params.ts'
import type { Inputs } from './inputs.ts'
import type { Lineage, RequestState } from './request.ts'
import { inputNamesOf, optionsAt } from './site-options.ts'
import type { JobSpec, SiteOptions, StartRequest, StartUrl } from './spec.ts'

/** It sends a body or fills in a form, so its URL alone does not say what is asked for. */
export function submits({ json, form, steps }: StartRequest): boolean {
  return json !== undefined || form !== undefined || steps !== undefined
}

/** What makes two start entries the same. For a plain GET it is the URL. Stored: never change it. */
export function identityOf(entry: Omit<StartUrl, 'meta'>): string {
  const { url, json, form, steps, inputs } = entry
  return submits(entry) || inputs ? canonicalJson({ url, json, form, steps, inputs }) : url
}

export function postOf({ json, form }: StartRequest): Post | undefined {
  if (form) return formPost(form)
  return json === undefined ? undefined : jsonPost(json)
}

/** An entry's first request. A counter's `start` is put into it, unless a site would start there anyway. */
export function firstTarget(start: StartRequest, { paginate }: Pick<SiteOptions, 'paginate'>): Target {
  const { url, steps } = start
  const target = { url, post: postOf(start) }
  if (steps || typeof paginate !== 'object') return target
  const { param, start: first } = paginate
  if (!param || first === undefined) return target
  const given = paramOf(target, param)
  return (given === undefined ? first > 1 : Number(given) !== first)
    ? withParam(target, param, first)
    : target
}

/** The keys of a `meta` that the job's rules read. The rest is not copied from page to page. */
function readKeys(meta: unknown, spec: JobSpec): Lineage['meta'] {
  if (typeof meta !== 'object' || meta === null) return undefined
  const names = inputNamesOf(spec)
  const read = Object.entries(meta).filter(([name]) => names.has(name))
  return read.length > 0 ? Object.fromEntries(read) : undefined
}

/** The first request for a start entry, or for one combination of its inputs. */
export function startOf(
  spec: JobSpec,
  { meta, ...start }: Omit<StartUrl, 'inputs'>,
  inputs?: Inputs,
): { url: string; state: RequestState } {
  const { url, post } = firstTarget(start, optionsAt(spec, start.url))
  const isOwn = submits(start)
  const lineage = { start: isOwn ? start : undefined, inputs, meta: readKeys(meta, spec) }
  const state = {
    source: url === start.url ? undefined : start.url,
    pageKey: isOwn ? keyOf(identityOf(start)) : undefined,
    lineage: Object.values(lineage).some(Boolean) ? lineage : undefined,
    post,
  }
  return { url, state }
}

/** The first request for a page that has a row already, and is no further page of a listing. */
export function requestOfRow(
  spec: JobSpec,
  { url, depth, lineage }: { url: string; depth: number; lineage: Lineage | null },
): { url: string; state: RequestState } {
  if (depth > 0) return { url, state: { depth, lineage: lineage ?? undefined } }
  return startOf(spec, { url, ...lineage?.start, meta: lineage?.meta }, lineage?.inputs)
}
