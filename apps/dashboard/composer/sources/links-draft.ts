import { v4 as uuid } from 'uuid'
import type { FollowRule, JobRequest } from '../../../client/index.ts'
import {
  extractOf,
  fieldDraftOf,
  rulesDraftOf,
  rulesProblem,
  type FieldDraft,
} from '../../rules/rules-draft.ts'
import { FormError } from '../../words/errors.ts'
import { given } from '../typed.ts'

export const FOLLOW = 'Follow links on the same site'

export interface LinkDraft {
  id: string
  source: 'css' | 'json'
  path: string
  attr: string
  each: string
  carry: FieldDraft[]
  /** A stored rule's path into JSON that stands inside what its selector finds. */
  innerJson?: string
}

/** The rows are kept while it is off, so that a slip of the hand loses nothing. */
export interface LinksDraft {
  isOn: boolean
  links: LinkDraft[]
}

export function linkDraftOf(stored: string | FollowRule = ''): LinkDraft {
  const {
    css,
    json,
    attr = '',
    each = '',
    carry = {},
  } = typeof stored === 'string' ? { css: stored } : stored
  const isJson = css === undefined && json !== undefined
  return {
    id: uuid(),
    source: isJson ? 'json' : 'css',
    path: css ?? json ?? '',
    attr,
    each,
    carry: Object.entries(carry).map(([name, rule]) => fieldDraftOf(name, rule)),
    innerJson: isJson ? undefined : json,
  }
}

export function linksDraftOf(follow: JobRequest['follow']): LinksDraft {
  return {
    isOn: Boolean(follow),
    links: Array.isArray(follow) ? follow.map((link) => linkDraftOf(link)) : [],
  }
}

function carryOf(fields: FieldDraft[]): FollowRule['carry'] {
  const rules = { ...rulesDraftOf({ preset: 'article' }), fields }
  const problem = rulesProblem(rules)
  if (problem) throw new Error(problem)
  return extractOf(rules)?.fields
}

function linkOf({ source, path, attr, each, carry, innerJson }: LinkDraft): string | FollowRule {
  const more = { json: innerJson, attr: given(attr), each: given(each), carry: carryOf(carry) }
  const isPlain = source === 'css' && Object.values(more).every((value) => value === undefined)
  return isPlain ? path.trim() : { ...more, [source]: given(path) }
}

export function followOf({ isOn, links }: LinksDraft, part?: string): NonNullable<JobRequest['follow']> {
  if (!isOn || links.length === 0) return isOn
  return links.map((link, index) => {
    // Leaving an empty row out could turn a few links into all of them.
    if (given(link.path) ?? given(link.each)) return linkOf(link)
    const label = linkLabel(index)
    throw new FormError({ label, part }, `“${label}” is empty. Fill it in, or remove its row.`)
  })
}

export function linkLabel(index: number): string {
  return index === 0 ? 'Links to follow' : `Links to follow, row ${index + 1}`
}

export function linksWords({ isOn, links }: LinksDraft): string {
  if (!isOn) return ''
  return links.length === 0
    ? 'Follows every link'
    : `Follows ${links.map(({ path, each }) => path || each).join(', ')}`
}
