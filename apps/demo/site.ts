import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http'

export interface SiteRequest {
  method: string
  url: URL
  headers: IncomingHttpHeaders
  body: string
}

export interface Answer {
  status: number
  headers?: OutgoingHttpHeaders
  /** Plain text, unless the headers say otherwise. */
  body?: string
}

/** A practice site, apart from the server that it runs on. */
export type Site = (request: SiteRequest) => Answer

export const NOT_FOUND: Answer = { status: 404, body: 'There is no such page.\n' }
export const HTML = 'text/html; charset=utf-8'

const STYLE =
  'body{font:1rem/1.6 system-ui;max-width:40rem;margin:2rem auto;padding:0 1rem}del{color:#666}td,th{padding-right:1rem;text-align:left}'

export function htmlDocument(title: string, body: string, head = ''): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>${title}</title>
<style>${STYLE}</style>
${head}
</head>
<body>
${body}
</body>
</html>
`
}
