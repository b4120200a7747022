import type { FormDraft } from './form-draft.ts'
import { jobDraftOf } from './job-draft.ts'
import { asLine, pastedUrls, without } from './pasted-urls.ts'
import { isSame } from './same.ts'

const PARTS = {
  urls: 'the URLs',
  paging: 'the next page',
  links: 'the links to follow',
  sitemaps: 'the sitemaps',
  only: 'the paths to keep to',
  except: 'the paths to leave out',
  searches: 'the searches',
  rules: 'what to read',
  shops: 'the rules for single sites',
  alerts: 'the alerts',
  timing: 'when it runs',
  name: 'the name',
  maxPages: 'the most pages',
  delaySeconds: 'the pause',
  purpose: 'what the data is for',
  scripts: 'the scripts',
  snapshots: 'the copies of pages',
  webhookUrl: 'the webhook',
  others: 'the other options',
}

type Part = keyof typeof PARTS

export interface Merged {
  /** The newer version, with the user's changes laid over it. */
  draft: FormDraft
  /** What the other edit changed. */
  changed: string[]
  /** What both changed, each in another way. `draft` has the user's, and `theirs` the other's. */
  clashes: string[]
  theirs: Partial<FormDraft>
}

/** My list, with the URLs that they added and without those that they took off. Null if it has columns. */
function mergedUrls(base: string, mine: string, theirs: string): string | null {
  const [before, after] = [base, theirs].map(
    (text) => new Set(pastedUrls(text).urls.map(({ url }) => url)),
  ) as [Set<string>, Set<string>]
  const { urls } = pastedUrls(mine)
  const listed = new Set(urls.map(({ url }) => url))
  const added = [...after].filter((url) => !before.has(url) && !listed.has(url))
  if (added.length > 0 && urls.some(({ meta }) => meta)) return null
  const removed = urls.filter(({ url }) => before.has(url) && !after.has(url))
  return [without(mine, removed).trimEnd(), ...added.map(asLine)].join('\n')
}

/** Joins what the user typed with an edit that was saved in the meantime. */
export function mergeEdits(mine: FormDraft, newer: FormDraft): Merged {
  const base = { ...jobDraftOf(mine.stored!), timing: mine.edited!.timing }
  const parts = Object.keys(PARTS) as Part[]
  const typed = parts.filter((part) => !isSame(mine[part], base[part]))
  const changed = parts.filter((part) => !isSame(newer[part], base[part]))
  const both = typed.filter((part) => changed.includes(part) && !isSame(mine[part], newer[part]))
  const urls = both.includes('urls') ? mergedUrls(base.urls, mine.urls, newer.urls) : null
  const clashes = both.filter((part) => part !== 'urls' || urls === null)
  const pick = (draft: FormDraft, keys: Part[]): Partial<FormDraft> =>
    Object.fromEntries(keys.map((key) => [key, draft[key]]))
  return {
    draft: {
      ...newer,
      ...pick(mine, typed),
      ...(urls !== null && { urls }),
      webhookSecret: mine.webhookSecret,
    },
    changed: changed.map((part) => PARTS[part]),
    clashes: clashes.map((part) => PARTS[part]),
    theirs: pick(newer, clashes),
  }
}
