import { v4 as uuid } from 'uuid'
import type { ExtractRules, FieldRule } from '../../client/index.ts'
import { asRule, fieldNames, presetType } from '../../core/reading/extract/fields.ts'

export const SOURCES = {
  css: 'CSS selector',
  schema: 'schema.org path',
  meta: 'Meta tag',
  json: 'JSON path',
  input: 'Input name',
  pattern: 'Regular expression',
}

export interface FieldDraft {
  id: string
  name: string
  source: keyof typeof SOURCES
  path: string
  attr: string
  type: NonNullable<FieldRule['type']>
  all: boolean
  /** Keys of a stored rule that the form has no control for, such as `or`. */
  rest: FieldRule
}

export interface RulesDraft {
  reads: NonNullable<ExtractRules['preset']> | 'fields' | 'pages'
  fields: FieldDraft[]
  each: string
  key: string
  /** The form has no controls for these, and keeps them as they were. */
  keyScope?: ExtractRules['keyScope']
  variants?: boolean
  extras?: ExtractRules['extras']
  omit?: string[]
  include: string
  locale: string
}

export function fieldDraftOf(name = '', given: string | FieldRule = {}): FieldDraft {
  const rule: FieldRule = typeof given === 'string' ? { css: given } : given
  const sources = Object.keys(SOURCES) as FieldDraft['source'][]
  const source = rule.attr ? 'css' : (sources.find((key) => rule[key]) ?? 'css')
  const { [source]: path = '', attr = '', type = 'text', all = false, ...rest } = rule
  return { id: uuid(), name, source, path, attr, type, all, rest }
}

export function rulesDraftOf(extract: ExtractRules | undefined): RulesDraft {
  const { preset, fields = {}, each = '', key = '', include = [], locale = '' } = extract ?? {}
  const drafts = Object.entries(fields).map(([name, rule]) => fieldDraftOf(name, rule))
  return {
    reads: preset ?? (extract ? 'fields' : 'pages'),
    fields: drafts,
    each,
    key,
    keyScope: extract?.keyScope,
    variants: extract?.variants,
    extras: extract?.extras,
    omit: extract?.omit,
    include: include.join(' '),
    locale,
  }
}

export function wordsIn(text: string): string[] | undefined {
  const words = text.split(/,?\s+/).filter(Boolean)
  return words.length > 0 ? words : undefined
}

function hasSource({ source, path, attr }: FieldDraft): boolean {
  return Boolean(path.trim() || (source === 'css' && attr.trim()))
}

function ruleOf({ source, path, attr, type, all, rest }: FieldDraft): string | FieldRule {
  const rule: FieldRule = { ...rest }
  // A space at the end of a regular expression is part of it.
  if (path.trim()) rule[source] = source === 'pattern' ? path : path.trim()
  if (source === 'css' && attr.trim()) rule.attr = attr.trim()
  if (type !== 'text') rule.type = type
  if (all) rule.all = true
  return rule.css && Object.keys(rule).length === 1 ? rule.css : rule
}

/** A sentence about what would be lost or refused, or null. */
export function rulesProblem({ reads, fields }: RulesDraft): string | null {
  if (reads === 'pages') return null
  const names = fields.map(({ name }) => name.trim()).filter(Boolean)
  const twice = names.find((name, index) => names.indexOf(name) !== index)
  if (twice) return `Two fields are named “${twice}”. Rename one.`
  const halfDone = fields.find((field) => Boolean(field.name.trim()) !== hasSource(field))
  if (halfDone)
    return halfDone.name.trim()
      ? `Say where the field “${halfDone.name.trim()}” is found.`
      : `Give the field at “${halfDone.path}” a name.`
  return reads === 'fields' && names.length === 0
    ? 'Add at least one field, or choose another way to read the pages.'
    : null
}

/** Fields that are still being written are left out. */
export function extractOf({
  reads,
  fields,
  each,
  key,
  keyScope,
  variants,
  extras,
  omit,
  include,
  locale,
}: RulesDraft): ExtractRules | undefined {
  const done = fields.filter((field) => field.name.trim() && hasSource(field))
  if (reads === 'pages' || (reads === 'fields' && done.length === 0)) return undefined
  return {
    preset: reads === 'fields' ? undefined : reads,
    fields:
      done.length > 0
        ? Object.fromEntries(done.map((field) => [field.name.trim(), ruleOf(field)]))
        : undefined,
    ...(reads === 'product' && { variants, extras }),
    omit,
    each: each.trim() || undefined,
    key: key.trim() || undefined,
    keyScope: key.trim() ? keyScope : undefined,
    include: wordsIn(include),
    locale: locale.trim() || undefined,
  }
}

/** The fields that records will have, with those of a preset. */
export function fieldsOf(rules: RulesDraft | ExtractRules | undefined): { name: string; type?: string }[] {
  const extract = (rules && 'reads' in rules ? extractOf(rules) : rules) ?? {}
  const own = new Map(Object.entries(extract.fields ?? {}))
  return fieldNames(extract).map((name) => ({
    name,
    type: asRule(own.get(name) ?? {}).type ?? presetType(extract, name) ?? 'text',
  }))
}
