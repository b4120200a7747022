export interface HeaderLink {
  href: string
  rel: string[]
  type: string
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`
const LINK = new RegExp(`<([^<>]*)>((?:${QUOTED}|[^<])*)`, 'g')
const PARAMETER = new RegExp(String.raw`;\s*([\w*-]+)\s*=\s*(${QUOTED}|[^\s;,]*)`, 'g')

/** RFC 8288 §3. */
export function headerLinks(header: string = ''): HeaderLink[] {
  return [...header.matchAll(LINK)].map(([, href = '', rest = '']) => {
    const parameters = [...rest.toLowerCase().matchAll(PARAMETER)]
    const parameter = (wanted: string): string =>
      parameters.find(([, name]) => name === wanted)?.[2]?.replace(/["']/g, '') ?? ''
    return { href, rel: parameter('rel').split(/\s+/), type: parameter('type') }
  })
}

/** The targets of the links that have this relation, as they were written. */
export function headerTargets(header: string | undefined, relation: string): string[] {
  return headerLinks(header).flatMap(({ href, rel }) => (rel.includes(relation) ? href : []))
}
