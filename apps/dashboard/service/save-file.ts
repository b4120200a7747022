const KEPT_MS = 60_000

export function saveFile(name: string, content: Blob): void {
  const link = document.createElement('a')
  // Without its own type, a stored page can never be opened as a page of this origin.
  link.href = URL.createObjectURL(content.slice(0, content.size, 'application/octet-stream'))
  link.download = name
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS)
}
