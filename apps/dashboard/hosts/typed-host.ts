/** The host in a pasted URL or name, as the service spells it. Any other text is a part of a name. */
export function typedHost(typed: string): string {
  const text = typed.trim().toLowerCase()
  const url = text.includes('://') ? text : `http://${text}`
  // The URL parser would make an IP address of a part such as "24" or "192.168".
  const isWhole = /[/:]|[^ -~]/.test(text) && URL.canParse(url)
  return (isWhole ? new URL(url).hostname.replace(/\.$/, '') : text).replace(/^www\./, '')
}
