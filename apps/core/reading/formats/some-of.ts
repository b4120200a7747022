const MOST_NAMED = 10

/** For a warning, as in "line 4" or "pages 1, 2, 3 and 20 more". */
export function someOf(noun: string, numbers: number[]): string {
  const more = numbers.length > MOST_NAMED ? ` and ${numbers.length - MOST_NAMED} more` : ''
  return `${noun}${numbers.length > 1 ? 's' : ''} ${numbers.slice(0, MOST_NAMED).join(', ')}${more}`
}
