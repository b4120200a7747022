/** In single quotes a POSIX shell reads nothing but the closing quote. */
function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}

interface Call {
  method: 'POST' | 'PATCH'
  url: string
  body: unknown
  needsKey: boolean
  /** Of what is edited, so that the command undoes no later edit. */
  etag?: string
}

/**
 * The body goes in on stdin, since one argument cannot hold a long list of URLs. The quoted marker stops
 * all expansion, and no line of JSON can equal it. The key stays out of the clipboard and the shell's history.
 */
export function curlCommand({ method, url, body, needsKey, etag }: Call): string {
  const parts = [
    `curl -X ${method} ${shellQuoted(url)}`,
    ...(needsKey ? ['-H "Authorization: Bearer $TREADLIGHT_API_KEY"'] : []),
    ...(etag ? [`-H ${shellQuoted(`If-Match: ${etag}`)}`] : []),
    "-H 'Content-Type: application/json'",
    "--data-binary @- <<'JSON'",
  ]
  return `${parts.join(' \\\n  ')}\n${JSON.stringify(body, null, 2)}\nJSON\n`
}
