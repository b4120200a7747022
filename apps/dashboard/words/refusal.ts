import { FormError, inFormWords, type Labels } from './errors.ts'

/** For a screen that loads as its boxes are filled: the error to show beside one of them, if it is about one. */
export function refusalOf(error: Error | null, labels: Labels): FormError | null {
  const worded = error && inFormWords(error, labels)
  return worded instanceof FormError ? worded : null
}
