import type { Element } from 'domhandler'

/** What the parts of one conversion share. */
export interface Reading {
  baseUrl: string
  isOmitted: (element: Element) => boolean
  /** Reports something that was cut or flattened. */
  warn: (message: string) => void
}
