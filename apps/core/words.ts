/** A number for a message, as in "10,000". */
export function figure(value: number): string {
  return value.toLocaleString('en-US')
}

/** What someone typed, cut to a length that a message can quote. */
export function shortened(words: string): string {
  return words.length > 80 ? `${words.slice(0, 80)}…` : words
}
