import { v4 as uuid } from 'uuid'
import type { ExtractRules, FieldRule } from '../../client/index.ts'
import { presetFields, type FieldType } from './presets.ts'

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
  /** Null until one is chosen: see `typeOf`. */
  type: FieldType | null
  all: boolean
  /** Keys of the rule that the form shows but has no control for, such as `or`. */
  rest: FieldRule
}

export interface ExampleDraft {
  name: string
  value: string
}

/** Plain JSON. Null is a key that was never set, which a shop's own rules leave to the job's. */
export interface RulesDraft {
  reads: NonNullable<ExtractRules['preset']> | 'fields' | 'pages'
  fields: FieldDraft[]
  /** They are sent only to have rules suggested. */
  examples: ExampleDraft[]
  each: string
  key: string
  keyScope: NonNullable<ExtractRules['keyScope']> | null
  variants: boolean | null
  extras: NonNullable<ExtractRules['extras']> | null
  /** A selector on each line. */
  omit: string
  include: string
  locale: string
}

export function asRule(rule: string | FieldRule): FieldRule {
  return typeof rule === 'string' ? { css: rule } : rule
}

export function fieldDraftOf(name = '', given?: string | FieldRule): FieldDraft {
  const rule: FieldRule = asRule(given ?? {})
  const sources = Object.keys(SOURCES) as FieldDraft['source'][]
  const source = rule.attr ? 'css' : (sources.find((key) => rule[key]) ?? 'css')
  const { [source]: path = '', attr = '', type = 'text', all = false, ...rest } = rule
  return { id: uuid(), name, source, path, attr, type: given === undefined ? null : type, all, rest }
}

export function rulesDraftOf(extract: ExtractRules | undefined): RulesDraft {
  const { preset, fields = {}, each = '', key = '', include = [], omit = [], locale = '' } = extract ?? {}
  return {
    reads: preset ?? (extract ? 'fields' : 'pages'),
    fields: Object.entries(fields).map(([name, rule]) => fieldDraftOf(name, rule)),
    examples: [
      { name: 'name', value: '' },
      { name: 'price', value: '' },
    ],
    each,
    key,
    keyScope: extract?.keyScope ?? null,
    variants: extract?.variants ?? null,
    extras: extract?.extras ?? null,
    omit: omit.join('\n'),
    include: include.join(' '),
    locale,
  }
}

export function wordsIn(text: string): string[] | undefined {
  const words = text.split(/,?\s+/).filter(Boolean)
  return words.length > 0 ? words : undefined
}

export function linesIn(text: string): string[] | undefined {
  const lines = text.split('\n').flatMap((line) => line.trim() || [])
  return lines.length > 0 ? lines : undefined
}

export function hasSource({ source, path, attr }: FieldDraft): boolean {
  return Boolean(path.trim() || (source === 'css' && attr.trim()))
}

export function isWritten(field: FieldDraft): boolean {
  return field.name.trim() !== '' || hasSource(field)
}

function presetOf({ reads, variants, extras }: RulesDraft): ExtractRules {
  if (reads === 'product')
    return { preset: reads, variants: variants ?? undefined, extras: extras ?? undefined }
  return reads === 'fields' || reads === 'pages' ? {} : { preset: reads }
}

/** How the preset reads the field that one of this name would replace. */
export function replacedType(name: string, rules: RulesDraft): FieldType | undefined {
  return presetFields(presetOf(rules)).get(name.trim())
}

/** A field that replaces one of the preset's is read as that one is, so that a price stays a number. */
export function typeOf(field: FieldDraft, rules: RulesDraft): FieldType {
  return field.type ?? replacedType(field.name, rules) ?? 'text'
}

function ruleOf({ source, path, attr, all, rest }: FieldDraft, type: FieldType): string | FieldRule {
  const rule: FieldRule = { ...rest }
  // A space at the end of a regular expression is part of it.
  if (path.trim()) rule[source] = source === 'pattern' ? path : path.trim()
  if (source === 'css' && attr.trim()) rule.attr = attr.trim()
  if (type !== 'text') rule.type = type
  if (all) rule.all = true
  return rule.css && Object.keys(rule).length === 1 ? rule.css : rule
}

/** A sentence about what would be lost or refused, or null. */
export function rulesProblem({ reads, fields, examples }: RulesDraft): string | null {
  if (reads === 'pages') return null
  const names = fields.map(({ name }) => name.trim()).filter(Boolean)
  const twice = names.find((name, index) => names.indexOf(name) !== index)
  if (twice) return `Two fields are named “${twice}”. Rename one.`
  const halfDone = fields.find((field) => Boolean(field.name.trim()) !== hasSource(field))
  if (halfDone)
    return halfDone.name.trim()
      ? `Say where the field “${halfDone.name.trim()}” is found.`
      : `Give the field at “${halfDone.path || halfDone.attr}” a name.`
  if (names.length > 0) return null
  if (examples.some(({ value }) => value.trim()))
    return 'The examples are not fields yet. Press “Find these values” and then “Use these rules”, or clear them.'
  return reads === 'fields' ? 'Add at least one field, or choose another way to read the pages.' : null
}

/** Fields that are still being written are left out. */
export function extractOf(rules: RulesDraft): ExtractRules | undefined {
  const { reads, fields, each, key, keyScope, omit, include, locale } = rules
  const done = fields.filter((field) => field.name.trim() && hasSource(field))
  if (reads === 'pages' || (reads === 'fields' && done.length === 0)) return undefined
  const own = done.map((field) => [field.name.trim(), ruleOf(field, typeOf(field, rules))])
  return {
    ...presetOf(rules),
    fields: own.length > 0 ? Object.fromEntries(own) : undefined,
    omit: linesIn(omit),
    each: each.trim() || undefined,
    key: key.trim() || undefined,
    keyScope: (key.trim() && keyScope) || undefined,
    include: wordsIn(include),
    locale: locale.trim() || undefined,
  }
}

/** The fields that records will have, with those of a preset. */
export function fieldsOf(rules: RulesDraft | ExtractRules | undefined): { name: string; type?: string }[] {
  const extract = (rules && 'reads' in rules ? extractOf(rules) : rules) ?? {}
  const types = presetFields(extract)
  for (const [name, rule] of Object.entries(extract.fields ?? {}))
    types.set(name, asRule(rule).type ?? 'text')
  return Array.from(types, ([name, type]) => ({ name, type }))
}
