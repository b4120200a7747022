import { TreadlightError } from '../../client/index.ts'

export function errorWords(error: Error): string {
  const isUnanswered = error instanceof TreadlightError ? !error.status : error instanceof TypeError
  return isUnanswered ? 'The service does not answer. Check that it is running.' : error.message
}

/** A control, by its label and the `Part` of the form that it is in. */
export interface Place {
  label?: string
  part?: string
}

/** An error that a `Form` shows beside the control that it is about. */
export class FormError extends Error {
  readonly place: Place

  constructor(place: Place, message: string, options?: ErrorOptions) {
    super(message, options)
    this.place = place
  }
}

export interface Label extends Place {
  /** What the sentence calls it. Default: the label in quotes, without a unit in brackets. */
  words?: string
  /** For a box of JSON, in which the user wrote the API's own names. */
  isVerbatim?: boolean
  /** Where the form's unit is not the API's: `['seconds', 1000]` for milliseconds. */
  unit?: [name: string, size: number]
}

/**
 * The API's fields, such as `window.from`, with their controls. A key also covers what is inside it. A `*`
 * stands for an index or a name, as in `urls[*]`, and a function is given what each stood for.
 */
export type Labels = Record<string, string | Label | ((...matched: string[]) => string | Label)>

const QUOTED_OR_PATH = /"(?:[^"\\]|\\.)*"|[A-Za-z][\w-]*(?:\.[\p{L}\p{N}_$-]+|\[\d+\])*/gu
const RANGE = /must be from (-?[\d,]+) to (-?[\d,]+), not (-?[\d.]+\d|-?\d)/
const EXACT = new Intl.NumberFormat('en', { maximumSignificantDigits: 6 })

const stepsOf = (path: string): string[] => path.split(/[.[\]]+/).filter(Boolean)

/** By the longest key that fits. */
function labelAt(path: string, labels: Labels): Label | undefined {
  const steps = stepsOf(path)
  const [key] = Object.keys(labels)
    .filter((each) => stepsOf(each).every((step, at) => steps[at] && [steps[at], '*'].includes(step)))
    .toSorted((first, second) => stepsOf(second).length - stepsOf(first).length)
  if (key === undefined) return undefined
  const entry = labels[key]!
  const matched = steps.filter((_, at) => stepsOf(key)[at] === '*')
  const label = typeof entry === 'function' ? entry(...matched) : entry
  return typeof label === 'string' ? { label } : label
}

function nameOf({ words, label, part }: Label): string {
  return words ?? (label ? `“${label.replace(/ \(.*\)$/, '')}”` : (part ?? 'It'))
}

function inUnit(message: string, [name, size]: NonNullable<Label['unit']>): string {
  const scaled = (number: string): string => EXACT.format(Number(number.replaceAll(',', '')) / size)
  return message.replace(
    RANGE,
    (_, least, most, given) =>
      `must be from ${scaled(least)} to ${scaled(most)} ${name}, not ${scaled(given)}`,
  )
}

/** The API's refusal of a field, in the form's labels and units. Any other error comes back as it is. */
export function inFormWords(error: Error, labels: Labels): Error {
  if (!(error instanceof TreadlightError) || error.status !== 400) return error
  let first: Label | undefined
  const message = error.message.replace(QUOTED_OR_PATH, (path, at: number) => {
    // Further into the sentence, a plain word such as "name" is not a field.
    const isPath = !path.startsWith('"') && (at === 0 || /.[A-Z.[]/.test(path))
    const label = isPath ? labelAt(path, labels) : undefined
    first ??= label
    return label && !label.isVerbatim ? nameOf(label) : path
  })
  if (!first) return error
  const { label, part, unit } = first
  return new FormError({ label, part }, unit ? inUnit(message, unit) : message, { cause: error })
}
