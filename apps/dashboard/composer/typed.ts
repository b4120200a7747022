import { FormError, type Place } from '../words/errors.ts'

export function given(text: string): string | undefined {
  return text.trim() || undefined
}

export function numberIn(text: string): number | undefined {
  return text.trim() ? Number(text) : undefined
}

export function needed(text: string, place: Place): string {
  if (text.trim()) return text.trim()
  throw new FormError(place, `“${place.label}” is empty. Fill it in.`)
}

/** Gives an error from `make` its place in the form. */
export function at<Made>(place: Place, make: () => Made): Made {
  try {
    return make()
  } catch (error) {
    throw error instanceof FormError
      ? error
      : new FormError(place, (error as Error).message, { cause: error })
  }
}
