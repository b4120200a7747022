import { matchesAny } from '../../politeness/patterns.ts'
import { knownLocale } from './values/locale.ts'
import type { ExtractRules, FieldRule } from './rules.ts'

/** Raise a preset's version when it would read the same page differently, so that no false change is reported. */
export const PRESETS = {
  product: { version: 2, fields: ['name', 'price', 'currency', 'sku', 'gtin', 'brand', 'availability'] },
  jobPosting: {
    version: 2,
    fields: [
      'title',
      'company',
      'location',
      'remote',
      'employmentType',
      'datePosted',
      'validThrough',
      'salaryMin',
      'salaryMax',
      'salaryCurrency',
      'salaryPeriod',
      'description',
    ],
  },
  article: { version: 1, fields: ['title', 'published', 'language', 'markdown'] },
} as const

/** The same for the type `markdown`. */
const MARKDOWN_VERSION = 2

const LOCALISED_PRESET_FIELDS = new Set([
  'price',
  'currency',
  'listPrice',
  'published',
  'datePosted',
  'validThrough',
  'salaryMin',
  'salaryMax',
  'salaryCurrency',
])

export type FieldType = NonNullable<FieldRule['type']>

/** One place to look for a field, with the keys that it shares filled in. */
export interface Attempt {
  css?: string
  attr?: string
  schema?: string
  meta?: string
  json?: string
  input?: string
  pattern?: string
  from?: FieldRule['from']
  type: FieldType
  all: boolean
}

export function asRule(rule: string | FieldRule): FieldRule {
  return typeof rule === 'string' ? { css: rule } : rule
}

/** A rule and its chain of `or`, in the order in which they are tried. */
export function attemptsOf(field: string | FieldRule): Attempt[] {
  const attempts: Attempt[] = []
  let sharedAttr: string | undefined
  for (let next: FieldRule['or'] = field; next !== undefined; next = asRule(next).or) {
    const { css, attr, schema, meta, json, input, pattern, from, type, all }: FieldRule = asRule(next)
    const previous = attempts.at(-1)
    const readsElement =
      css !== undefined || Boolean(attr) || (schema ?? meta ?? json ?? input ?? pattern) === undefined
    sharedAttr = attr ?? sharedAttr
    attempts.push({
      css: readsElement ? (css?.trim() ?? ':scope') : undefined,
      // An empty `attr` lets an `or` go back to the element's text.
      attr: (readsElement && sharedAttr?.trim()) || undefined,
      schema,
      meta,
      json,
      input,
      pattern,
      from: from ?? previous?.from,
      type: type ?? previous?.type ?? 'text',
      all: all ?? previous?.all ?? false,
    })
  }
  return attempts
}

/** The names that the source `input` reads in these rules. */
export function inputNames(rules: (string | FieldRule)[]): string[] {
  return [...new Set(rules.flatMap(attemptsOf).flatMap(({ input }) => input ?? []))]
}

/** The names of a record's fields, in its order. */
export function fieldNames(rules: ExtractRules): string[] {
  const preset = rules.preset
    ? [...PRESETS[rules.preset].fields, ...(rules.variants ? ['variant'] : []), ...(rules.extras ?? [])]
    : []
  return Object.keys(
    Object.fromEntries([...preset, ...Object.keys(rules.fields ?? {})].map((name) => [name, null])),
  )
}

/** Whether a page may give any number of records. */
export function givesList(rules: ExtractRules | undefined): boolean {
  return rules?.each !== undefined || rules?.variants === true
}

/** What tells a page's records apart. Variants go by their labels, unless the rules name a key. */
export function keyRulesOf(rules: ExtractRules | undefined): Pick<ExtractRules, 'key' | 'keyScope'> {
  const { variants, each, key, keyScope } = rules ?? {}
  return variants && each === undefined && key === undefined
    ? { key: 'variant', keyScope: 'page' }
    : { key, keyScope }
}

/** For each field, a text that is the same for two jobs when they read that field in the same way. */
export function fieldSignatures(rules: ExtractRules): Record<string, string> {
  const each = rules.each?.trim() ?? null
  const locale = knownLocale(rules.locale)
  // Signatures are stored, so a key that earlier ones lack is left out unless it is used.
  const omit = rules.omit?.length ? rules.omit : undefined
  const own = new Map(Object.entries(rules.fields ?? {}))
  const signature = (name: string): unknown => {
    const rule = own.get(name)
    if (rule === undefined) {
      return {
        preset: rules.preset,
        version: rules.preset && PRESETS[rules.preset].version,
        each,
        locale: LOCALISED_PRESET_FIELDS.has(name) ? locale : null,
        omit,
        variants: rules.variants || undefined,
      }
    }
    const attempts = attemptsOf(rule)
    const isLocalised = attempts.some(({ type }) => type === 'number' || type === 'date')
    const markdown = attempts.some(({ type }) => type === 'markdown') ? MARKDOWN_VERSION : undefined
    return { attempts, each, locale: isLocalised ? locale : null, omit, markdown }
  }
  return Object.fromEntries(fieldNames(rules).map((name) => [name, JSON.stringify(signature(name))]))
}

/** The expected range of each field that has one. */
export function fieldRanges(rules: ExtractRules): Record<string, { min?: number; max?: number }> {
  const ranges: Record<string, { min?: number; max?: number }> = {}
  for (const [name, field] of Object.entries(rules.fields ?? {})) {
    const { min, max } = asRule(field)
    if (min === undefined && max === undefined) continue
    ranges[name] = { ...(min !== undefined && { min }), ...(max !== undefined && { max }) }
  }
  return ranges
}

export function appliesTo(url: string, { include }: ExtractRules): boolean {
  return include === undefined || include.length === 0 || matchesAny(include, url)
}
