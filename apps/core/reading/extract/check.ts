import { selectorProblem } from '../html/select.ts'
import { foldSpaces } from '../html/text.ts'
import type { FollowRule } from '../reading.ts'
import { asRule, attemptsOf, fieldNames, PRESETS } from './fields.ts'
import { isJsonPath, jsonSteps } from './json-path.ts'
import { compilePattern } from './pattern.ts'
import { knownLocale } from './values/locale.ts'
import {
  FIELD_ORIGINS,
  FIELD_TYPES,
  type ExtractRules,
  type FieldRecord,
  type FieldRule,
  type FieldValue,
} from './rules.ts'
import { schemaSteps } from './structured-data/schema-path.ts'

export const EXTRACT_LIMITS = {
  fields: 200,
  nameLength: 100,
  alternatives: 10,
  pathLength: 500,
  patternLength: 2000,
  includePatterns: 100,
  omitSelectors: 100,
  examples: 50,
  exampleEntries: 100,
  exampleLength: 10_000,
}

const SOURCES = ['css', 'schema', 'meta', 'json', 'input'] as const
const RESERVED_NAMES = ['pageUrl', 'fetchedAt', 'meta', '__proto__']

function cssProblem(at: string, selector: string): string | null {
  const problem = selectorProblem(selector)
  return (
    problem && `${at}: ${JSON.stringify(selector.slice(0, 80))} cannot be used as a CSS selector: ${problem}.`
  )
}

function patternProblem(at: string, pattern: string): string | null {
  if (pattern === '' || pattern.length > EXTRACT_LIMITS.patternLength)
    return `${at}: give a regular expression of 1 to ${EXTRACT_LIMITS.patternLength} characters.`
  try {
    compilePattern(pattern)
    return null
  } catch (error) {
    // The engine's message quotes the whole pattern before the cause.
    const cause = String(error).split(': ').at(-1)?.toLowerCase()
    return `${at}: ${JSON.stringify(pattern.slice(0, 80))} cannot be used as a regular expression: ${cause}.`
  }
}

function sourceProblem(at: string, rule: FieldRule): string | null {
  for (const key of ['schema', 'meta', 'json', 'attr', 'input'] as const) {
    if ((rule[key]?.length ?? 0) > EXTRACT_LIMITS.pathLength)
      return `${at}.${key}: use at most ${EXTRACT_LIMITS.pathLength} characters.`
  }
  if (rule.schema !== undefined) {
    const steps = schemaSteps(rule.schema)
    if (steps.length < 2 || steps.some((step) => !/^@?[\w-]+$/.test(step))) {
      return `${at}.schema: give a schema.org type and a path, such as "Product.offers.price".`
    }
  }
  if (rule.json !== undefined && !isJsonPath(rule.json))
    return `${at}.json: give a dotted path, such as "data.items.0.price".`
  if (rule.meta?.trim() === '')
    return `${at}.meta: give the name or property of a <meta> tag, such as "og:title".`
  if (rule.attr !== undefined && /[\s"'<>=]/.test(rule.attr.trim()))
    return `${at}.attr: give the name of one attribute, such as "href".`
  if (rule.input?.trim() === '') return `${at}.input: give the name of an input, or a key of "meta".`
  const problem = rule.pattern === undefined ? null : patternProblem(`${at}.pattern`, rule.pattern)
  if (problem) return problem
  return rule.css === undefined ? null : cssProblem(`${at}.css`, rule.css)
}

function ruleProblem(at: string, rule: FieldRule, hasEach: boolean): string | null {
  // Beside "css", "json" reads inside the match.
  const sources = SOURCES.filter(
    (key) => rule[key] !== undefined && (key !== 'json' || rule.css === undefined),
  )
  if (sources.length > 1)
    return `${at}: it has ${sources.join(' and ')}; keep one source, and put another under "or".`
  const readsMatch = hasEach && sources.every((key) => key === 'json')
  if (rule.attr !== undefined && rule.css === undefined && !readsMatch)
    return `${at}.attr: an attribute is read from an element; give "css" as the source.`
  if (sources.length === 0 && rule.attr === undefined && rule.pattern === undefined)
    return `${at}: give one of "css", "schema", "meta", "json", "pattern" or "input".`
  if (rule.from !== undefined && !FIELD_ORIGINS.includes(rule.from))
    return `${at}.from: use ${FIELD_ORIGINS.join(' or ')}.`
  if (rule.type !== undefined && !FIELD_TYPES.includes(rule.type))
    return `${at}.type: use one of ${FIELD_TYPES.join(', ')}.`
  return sourceProblem(at, rule)
}

function rangeProblem(at: string, field: string | FieldRule): string | null {
  const { min, max, type } = asRule(field)
  if (min === undefined && max === undefined) return null
  if (min !== undefined && max !== undefined && min > max)
    return `${at}.min: ${min} is over max (${max}); swap them.`
  return type === 'number'
    ? null
    : `${at}.${min === undefined ? 'max' : 'min'}: a range is for numbers; add "type": "number".`
}

function chainProblem(top: string, field: string | FieldRule, hasEach: boolean): string | null {
  let at = top
  let count = 0
  for (let next: FieldRule['or'] = field; next !== undefined; next = asRule(next).or) {
    if (count++ > EXTRACT_LIMITS.alternatives)
      return `${top}.or: chain at most ${EXTRACT_LIMITS.alternatives} alternatives.`
    const problem = typeof next === 'string' ? cssProblem(at, next) : ruleProblem(at, next, hasEach)
    if (problem) return problem
    if (at !== top && (asRule(next).min ?? asRule(next).max) !== undefined)
      return `${at}: move min and max up to ${top}.`
    at += '.or'
  }
  return rangeProblem(top, field)
}

/** What is wrong with one rule that stands alone, or null. */
export function ruleProblemAt(at: string, rule: string | FieldRule): string | null {
  return chainProblem(at, rule, false)
}

function nameProblem(at: string, name: string): string | null {
  if (name.trim() === '' || name.length > EXTRACT_LIMITS.nameLength || /\p{Cc}|\p{Cs}/u.test(name)) {
    return `${at}: ${JSON.stringify(name.slice(0, 40))} cannot name a field; use 1 to ${EXTRACT_LIMITS.nameLength} printable characters.`
  }
  return RESERVED_NAMES.includes(name)
    ? `${at}.${name}: the names ${RESERVED_NAMES.join(', ')} are reserved; choose another.`
    : null
}

function fieldsProblem(at: string, fields: ExtractRules['fields'], hasEach: boolean): string | null {
  const entries = Object.entries(fields ?? {})
  if (entries.length > EXTRACT_LIMITS.fields)
    return `${at}: there are ${entries.length}; use at most ${EXTRACT_LIMITS.fields}.`
  for (const [name, field] of entries) {
    const problem = nameProblem(at, name) ?? chainProblem(`${at}.${name}`, field, hasEach)
    if (problem) return problem
  }
  return null
}

function eachProblem(at: string, each: string, fields: (string | FieldRule)[]): string | null {
  const mayReadJson = fields
    .flatMap(attemptsOf)
    .some(({ css, json, pattern }) => css === undefined && (json ?? pattern) !== undefined)
  const problem = cssProblem(at, each)
  if (!problem || !mayReadJson) return problem
  const isPath = each.length <= EXTRACT_LIMITS.pathLength && jsonSteps(each) !== null
  return isPath
    ? null
    : `${at}: give a dotted path to a list, such as "data.items", or "$" if the response is one.`
}

function omitProblem(at: string, omit: string[]): string | null {
  if (omit.length > EXTRACT_LIMITS.omitSelectors)
    return `${at}: use at most ${EXTRACT_LIMITS.omitSelectors} selectors.`
  return omit.map((selector, index) => cssProblem(`${at}.${index}`, selector)).find(Boolean) ?? null
}

function unknownLocale(at: string, locale: string): string {
  return `${at}: ${JSON.stringify(locale.slice(0, 40))} is not known; give a language tag such as "es-ES".`
}

function exampleProblem(at: string, example: FieldValue): string | null {
  const { exampleEntries, exampleLength } = EXTRACT_LIMITS
  const entries = [example ?? []].flat().map(String)
  if (entries.length === 0 || entries.some((entry) => foldSpaces(entry) === ''))
    return `${at}: it is empty; give the value that the page has.`
  if (entries.length > exampleEntries) return `${at}: give at most ${exampleEntries} entries of a list.`
  return entries.join('').length > exampleLength ? `${at}: use at most ${exampleLength} characters.` : null
}

/** What is wrong with the examples that rules are to be suggested for, or null. */
export function examplesProblem(examples: FieldRecord, locale: string | undefined): string | null {
  const entries = Object.entries(examples)
  if (entries.length === 0) return 'examples: give at least one, such as { "price": 49.9 }.'
  if (entries.length > EXTRACT_LIMITS.examples)
    return `examples: there are ${entries.length}; give at most ${EXTRACT_LIMITS.examples} in one call.`
  if (locale !== undefined && !knownLocale(locale)) return unknownLocale('locale', locale)
  const problems = entries.map(
    ([name, one]) => nameProblem('examples', name) ?? exampleProblem(`examples.${name}`, one),
  )
  return problems.find(Boolean) ?? null
}

/** What is wrong with the rules and how to fix it, or null if they can be used. */
export function extractProblem(rules: ExtractRules, at: string = 'extract'): string | null {
  const { preset, each, key, locale, fields = {}, include = [], omit = [] } = rules
  if (preset !== undefined && !Object.hasOwn(PRESETS, preset))
    return `${at}.preset: use one of ${Object.keys(PRESETS).join(', ')}.`
  if (preset !== 'product' && (rules.variants || rules.extras?.length))
    return `${at}.${rules.variants ? 'variants' : 'extras'}: it needs the preset "product".`
  if (Object.keys(fields).length === 0 && !preset)
    return `${at}.fields: name at least one field, or give a preset.`
  if (include.length > EXTRACT_LIMITS.includePatterns)
    return `${at}.include: use at most ${EXTRACT_LIMITS.includePatterns} patterns.`
  const problem = fieldsProblem(`${at}.fields`, fields, each !== undefined) ?? omitProblem(`${at}.omit`, omit)
  if (problem) return problem
  if (locale !== undefined && !knownLocale(locale)) return unknownLocale(`${at}.locale`, locale)
  if (key !== undefined && !fieldNames(rules).includes(key)) {
    return `${at}.key: ${JSON.stringify(key.slice(0, 100))} names no field; use one of ${fieldNames(rules).join(', ')}.`
  }
  if (rules.keyScope !== undefined && key === undefined) return `${at}.keyScope: it needs ${at}.key.`
  return each === undefined ? null : eachProblem(`${at}.each`, each, Object.values(fields))
}

/** What is wrong with an entry of `follow`, or null. */
export function followProblem(at: string, rule: FollowRule): string | null {
  if (typeof rule === 'string') return cssProblem(at, rule)
  const { css, json, attr, each, carry } = rule
  if ((css ?? json ?? each) === undefined) return `${at}: say where the links are, with "css" or "json".`
  const hasEach = each !== undefined
  const link = { css: css ?? (json === undefined ? ':scope' : undefined), json, attr }
  return (
    ruleProblem(at, link, hasEach) ??
    (hasEach ? eachProblem(`${at}.each`, each, [link]) : null) ??
    fieldsProblem(`${at}.carry`, carry, hasEach)
  )
}
