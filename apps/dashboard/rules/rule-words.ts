import type { FieldRule } from '../../client/index.ts'
import type { Labels } from '../words/errors.ts'
import { asRule, SOURCES } from './rules-draft.ts'

export const TYPES = {
  text: 'Text',
  number: 'Number',
  date: 'Date',
  url: 'URL',
  boolean: 'True or false',
  markdown: 'Markdown',
}

export const LABELS = {
  each: 'One record for each',
  key: 'Identified by the field',
  keyScope: 'That field is unique',
  include: 'Read only paths like',
  locale: 'Language of numbers and dates',
  omit: 'Read the page without',
}

/** For the errors of POST /extract and POST /extract/suggest. */
export const TRIAL_LABELS: Labels = {
  ...Object.fromEntries(Object.entries(LABELS).map(([key, label]) => [`extract.${key}`, label])),
  'extract.fields': { words: 'Field name' },
  'extract.fields.*': (name) => ({ words: `The field “${name}”` }),
  examples: { words: 'Examples' },
  'examples.*': (name) => ({ words: `The example of “${name}”` }),
  each: LABELS.each,
  locale: LABELS.locale,
  url: { words: 'The page’s address' },
}

/** Where a rule looks, and what else it says but for its type. */
export function ruleWords(rule: FieldRule): string {
  const { css, schema, meta, json, input, attr, pattern, from, min, max, or } = rule
  return [
    css,
    schema && `${SOURCES.schema} ${schema}`,
    meta && `meta tag ${meta}`,
    input && `input ${input}`,
    attr && `attribute ${attr}`,
    json && `${SOURCES.json} ${json}`,
    pattern && `the part that matches ${pattern}`,
    from && (from === 'page' ? 'read from the whole page' : 'read from what holds the item'),
    min !== undefined && `expected to be at least ${min}`,
    max !== undefined && `expected to be at most ${max}`,
    or && `or else ${ruleWords(asRule(or))}`,
  ]
    .filter(Boolean)
    .join(', ')
}
