export const FIELD_TYPES = ['text', 'number', 'date', 'url', 'markdown', 'boolean'] as const
export const FIELD_ORIGINS = ['page', 'parent'] as const
export const KEY_SCOPES = ['host', 'page'] as const
export const PRESETS = ['product', 'jobPosting', 'article'] as const
export const PRODUCT_EXTRAS = ['listPrice', 'seller', 'condition', 'image'] as const

export interface FieldSource {
  css?: string
  attr?: string
  schema?: string
  meta?: string
  json?: string
  input?: string
  pattern?: string
  or?: string | FieldRule
}

export interface FieldRule extends FieldSource {
  type?: (typeof FIELD_TYPES)[number]
  all?: boolean
  from?: (typeof FIELD_ORIGINS)[number]
  min?: number
  max?: number
}

export interface ExtractRules {
  /** A string is a CSS selector. */
  fields?: Record<string, string | FieldRule>
  preset?: (typeof PRESETS)[number]
  variants?: boolean
  extras?: (typeof PRODUCT_EXTRAS)[number][]
  omit?: string[]
  each?: string
  key?: string
  keyScope?: (typeof KEY_SCOPES)[number]
  include?: string[]
  locale?: string
}

export type FieldValue = string | number | boolean | null | (string | number | boolean)[]

/** One record: a value for each field, in the order of the rules. */
export type FieldRecord = Record<string, FieldValue>
