/** What is noted with the browser's current history entry is there again after Back or a reload. */
export function noted(name: string): unknown {
  return (history.state as Record<string, unknown> | null)?.[name]
}

export function note(name: string, value: unknown): void {
  history.replaceState({ ...(history.state as object | null), [name]: value }, '')
}
