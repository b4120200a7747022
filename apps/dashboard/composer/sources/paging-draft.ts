import type { FieldRule, JobRequest, Paging } from '../../../client/index.ts'
import { given, needed, numberIn } from '../typed.ts'

export const PAGING_KINDS = {
  none: 'There is none',
  next: 'The page names it (rel=next)',
  link: 'A link or button that I name',
  counter: 'A page number',
  offset: 'An offset, counted in records',
  json: 'A URL in a JSON answer',
  cursor: 'A cursor in a JSON answer',
}

export const TOTAL_SOURCES = {
  none: 'Do not check',
  css: 'Is on the page',
  json: 'Is in the JSON answer',
  header: 'Is in a response header',
}

export const PAGING_LABELS = {
  link: 'Selector of the next link',
  json: 'JSON path to the next page',
  param: 'Parameter',
  start: 'On the first page it is',
  step: 'Each page adds',
  total: 'Where the count is',
}

export interface PagingDraft extends Record<keyof typeof PAGING_LABELS, string> {
  kind: keyof typeof PAGING_KINDS
  totalBy: keyof typeof TOTAL_SOURCES
  /** The keys of a stored rule for the count that have no control. */
  totalRest: FieldRule
}

function kindOf({ link, json, param, step }: Paging): PagingDraft['kind'] {
  if (link !== undefined) return 'link'
  if (json !== undefined) return param === undefined ? 'json' : 'cursor'
  if (param === undefined) return 'next'
  return step === 'records' ? 'offset' : 'counter'
}

function totalDraftOf({ total, totalHeader }: Paging): Pick<PagingDraft, 'totalBy' | 'total' | 'totalRest'> {
  if (total === undefined)
    return { totalBy: totalHeader ? 'header' : 'none', total: totalHeader ?? '', totalRest: {} }
  const rule = typeof total === 'string' ? { css: total } : total
  const totalBy = rule.json !== undefined && rule.css === undefined ? 'json' : 'css'
  const { [totalBy]: path = '', ...totalRest } = rule
  return { totalBy, total: path, totalRest }
}

export function pagingDraftOf(paginate: JobRequest['paginate']): PagingDraft {
  const paging = typeof paginate === 'object' ? paginate : {}
  const { link = '', json = '', param = '', start = '', step = '' } = paging
  return {
    kind: paginate ? kindOf(paging) : 'none',
    link,
    json,
    param,
    start: String(start),
    step: step === 'records' ? '' : String(step),
    ...totalDraftOf(paging),
  }
}

function totalOf({ totalBy, total, totalRest }: PagingDraft, part?: string): Paging {
  if (totalBy === 'none') return {}
  const hasRest = Object.keys(totalRest).length > 0
  if (hasRest && totalBy !== 'header') return { total: { ...totalRest, [totalBy]: given(total) } }
  const path = needed(total, { label: PAGING_LABELS.total, part })
  if (totalBy === 'header') return { totalHeader: path }
  return { total: totalBy === 'css' ? path : { json: path } }
}

export function paginateOf(draft: PagingDraft, part?: string): Paging | boolean {
  const { kind } = draft
  if (kind === 'none') return false
  const typed = (key: 'link' | 'json' | 'param'): string =>
    needed(draft[key], { label: PAGING_LABELS[key], part })
  const ways: Record<typeof kind, () => Paging> = {
    next: () => ({}),
    link: () => ({ link: typed('link') }),
    counter: () => ({ param: typed('param'), start: numberIn(draft.start), step: numberIn(draft.step) }),
    offset: () => ({ param: typed('param'), start: numberIn(draft.start), step: 'records' }),
    json: () => ({ json: typed('json') }),
    cursor: () => ({ json: typed('json'), param: typed('param') }),
  }
  const paging = { ...ways[kind](), ...totalOf(draft, part) }
  return Object.keys(paging).length === 0 || paging
}

export function pagingWords({ kind, link, json, param }: PagingDraft): string {
  return {
    none: '',
    next: 'As each page names it',
    link: `By the link ${link}`,
    counter: `By the number in ${param}`,
    offset: `By the offset in ${param}`,
    json: `By the URL at ${json}`,
    cursor: `By the cursor at ${json}`,
  }[kind]
}
