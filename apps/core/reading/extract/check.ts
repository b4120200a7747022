import { selectorProblem } from '../html/select.ts'
import { asRule, attemptsOf, fieldNames, PRESETS } from './fields.ts'
import { jsonSteps } from './json-path.ts'
import { knownLocale } from './values/locale.ts'
import { FIELD_TYPES, type ExtractRules, type FieldRule } from './rules.ts'
import { schemaSteps } from './structured-data/schema-path.ts'

export const EXTRACT_LIMITS = {
  fields: 200,
  nameLength: 100,
  alternatives: 10,
  pathLength: 500,
  includePatterns: 100,
}

const SOURCES = ['css', 'schema', 'meta', 'json'] as const
const RESERVED_NAMES = ['pageUrl', 'fetchedAt', 'meta', '__proto__']

function cssProblem(at: string, selector: string): string | null {
  const problem = selectorProblem(selector)
  return (
    problem && `${at}: ${JSON.stringify(selector.slice(0, 80))} cannot be used as a CSS selector: ${problem}.`
  )
}

function sourceProblem(at: string, rule: FieldRule): string | null {
  for (const key of ['schema', 'meta', 'json', 'attr'] as const) {
    if ((rule[key]?.length ?? 0) > EXTRACT_LIMITS.pathLength)
      return `${at}.${key}: use at most ${EXTRACT_LIMITS.pathLength} characters.`
  }
  if (rule.schema !== undefined) {
    const steps = schemaSteps(rule.schema)
    if (steps.length < 2 || steps.some((step) => !/^@?[\w-]+$/.test(step))) {
      return `${at}.schema: give a schema.org type and a path, such as "Product.offers.price".`
    }
  }
  if (rule.json !== undefined && !jsonSteps(rule.json))
    return `${at}.json: give a dotted path, such as "data.items.0.price".`
  if (rule.meta?.trim() === '')
    return `${at}.meta: give the name or property of a <meta> tag, such as "og:title".`
  if (rule.attr !== undefined && /[\s"'<>=]/.test(rule.attr.trim()))
    return `${at}.attr: give the name of one attribute, such as "href".`
  return rule.css === undefined ? null : cssProblem(`${at}.css`, rule.css)
}

function ruleProblem(at: string, rule: FieldRule, hasEach: boolean): string | null {
  const sources = SOURCES.filter((key) => rule[key] !== undefined)
  if (sources.length > 1)
    return `${at}: it has ${sources.join(' and ')}; keep one source, and put another under "or".`
  if (rule.attr !== undefined && rule.css === undefined && (sources.length > 0 || !hasEach)) {
    return `${at}.attr: an attribute is read from an element; give "css" as the source.`
  }
  if (sources.length === 0 && rule.attr === undefined)
    return `${at}: give one of "css", "schema", "meta" or "json".`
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

function fieldProblem(name: string, field: string | FieldRule, hasEach: boolean): string | null {
  if (name.trim() === '' || name.length > EXTRACT_LIMITS.nameLength || /\p{Cc}|\p{Cs}/u.test(name)) {
    return `extract.fields: ${JSON.stringify(name.slice(0, 40))} cannot name a field; use 1 to ${EXTRACT_LIMITS.nameLength} printable characters.`
  }
  const top = `extract.fields.${name}`
  if (RESERVED_NAMES.includes(name))
    return `${top}: the names ${RESERVED_NAMES.join(', ')} are reserved; choose another.`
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

function eachProblem(each: string, fields: (string | FieldRule)[]): string | null {
  const readsJson = fields.flatMap(attemptsOf).some((attempt) => attempt.json !== undefined)
  const problem = cssProblem('extract.each', each)
  if (!problem || !readsJson) return problem
  const isPath = each.length <= EXTRACT_LIMITS.pathLength && jsonSteps(each) !== null
  return isPath
    ? null
    : 'extract.each: give a dotted path to a list, such as "data.items", or "$" if the response is one.'
}

/** What is wrong with the rules and how to fix it, or null if they can be used. */
export function extractProblem(rules: ExtractRules): string | null {
  const { preset, each, key, locale, include = [] } = rules
  const fields = Object.entries(rules.fields ?? {})
  if (preset !== undefined && !Object.hasOwn(PRESETS, preset))
    return `extract.preset: use ${Object.keys(PRESETS).join(' or ')}.`
  if (fields.length === 0 && !preset) return 'extract.fields: name at least one field, or give a preset.'
  if (fields.length > EXTRACT_LIMITS.fields)
    return `extract.fields: there are ${fields.length}; use at most ${EXTRACT_LIMITS.fields}.`
  if (include.length > EXTRACT_LIMITS.includePatterns)
    return `extract.include: use at most ${EXTRACT_LIMITS.includePatterns} patterns.`
  for (const [name, field] of fields) {
    const problem = fieldProblem(name, field, each !== undefined)
    if (problem) return problem
  }
  if (locale !== undefined && !knownLocale(locale)) {
    return `extract.locale: ${JSON.stringify(locale.slice(0, 40))} is not known; give a language tag such as "es-ES".`
  }
  if (key !== undefined && !fieldNames(rules).includes(key)) {
    return `extract.key: ${JSON.stringify(key.slice(0, 100))} names no field; use one of ${fieldNames(rules).join(', ')}.`
  }
  if (rules.keyScope !== undefined && key === undefined) return 'extract.keyScope: it needs extract.key.'
  return each === undefined ? null : eachProblem(each, Object.values(rules.fields ?? {}))
}
