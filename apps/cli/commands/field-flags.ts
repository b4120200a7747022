import type { FieldRule } from '../../client/index.ts'
import { FIELD_TYPES } from '../../core/reading/extract/rules.ts'
import { UsageError } from '../exit-codes.ts'

const SOURCE_PREFIX = /^(schema|meta|json|pattern):\s*(.+)$/s
/** `@href`, or `::attr(href)` as Scrapy writes it. */
const ATTRIBUTE = /(?<!\\)@([\w:-]+)$|::attr\(\s*([\w:-]+)\s*\)$/

function sourceOf(text: string): FieldRule {
  const attribute = ATTRIBUTE.exec(text)
  const [, kind, path] = SOURCE_PREFIX.exec(text) ?? []
  // `meta:not([name])@content` is a selector.
  if (kind && !(kind === 'meta' && attribute)) return { [kind]: path }
  if (!attribute) return { css: text.replace(/::text$/, '') }
  return { css: text.slice(0, attribute.index).trim() || undefined, attr: attribute[1] ?? attribute[2] }
}

function optionsOf(flag: string, words: string[]): FieldRule {
  const options: FieldRule = {}
  for (const word of words) {
    const type = FIELD_TYPES.find((known) => known === word.toLowerCase())
    if (type && !options.type) options.type = type
    else if (word.toLowerCase() === 'all') options.all = true
    else {
      throw new UsageError(
        `--field "${flag}" has ":${word}" after its name. Give one of ${FIELD_TYPES.join(', ')}, and "all" for a list.`,
      )
    }
  }
  return options
}

function withFallback(rule: FieldRule, fallback: FieldRule): FieldRule {
  if (typeof rule.or === 'object') return { ...rule, or: withFallback(rule.or, fallback) }
  // A fallback would otherwise inherit the attribute.
  return { ...rule, or: rule.attr && fallback.css ? { attr: '', ...fallback } : fallback }
}

/** Reads flags of the form NAME[:TYPE][:all]=SOURCE. A name that comes again gives a fallback. */
export function fieldsOf(flags: string[]): Record<string, FieldRule> {
  const fields = new Map<string, FieldRule>()
  for (const flag of flags) {
    const [, head = '', source = ''] = /^([^=[]*)=(.*)$/s.exec(flag) ?? []
    const [name, ...words] = head.split(':').map((word) => word.trim())
    if (!name || source.trim() === '') {
      throw new UsageError(
        `--field "${flag}" needs a name and a selector, as in title=h1 or price:number=.price`,
      )
    }
    const rule = { ...sourceOf(source.trim()), ...optionsOf(flag, words) }
    const earlier = fields.get(name)
    fields.set(name, earlier ? withFallback(earlier, rule) : rule)
  }
  return Object.fromEntries(fields)
}
