import type { Element } from 'domhandler'
import type { FieldSource } from '../rules.ts'

/** Somewhere that a rule can read from. */
export interface Place {
  kind: 'schema' | 'meta' | 'json' | 'shown' | 'attribute' | 'source'
  text: string
  /** The rule that reads it, but for the selector of `element`. */
  source: FieldSource
  element?: Element
  /** What the page calls it, besides the names of `element`. */
  names: string
  /** What its path takes from a rule's score. */
  cost?: number
  isPositional?: boolean
}
