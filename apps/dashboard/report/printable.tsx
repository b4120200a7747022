import { createElement, type ReactNode } from 'react'
import { useLoad } from '../service/queries.ts'
import { saveFile } from '../service/save-file.ts'
import { Card } from '../ui/card.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { useTitle } from '../ui/use-title.ts'

const KEPT_TAGS = new Set(['h1', 'h2', 'p', 'table', 'tbody', 'tr', 'th', 'td', 'footer'])

/** Only text and bare structure pass: no attribute, and no tag that could load or run anything. */
function redrawn(node: Node): ReactNode {
  if (!(node instanceof Element)) return node.textContent?.trim() ? node.textContent : null
  if (node.localName === 'br') return <br />
  const tag = KEPT_TAGS.has(node.localName) ? node.localName : 'div'
  return createElement(tag, null, ...[...node.childNodes].map(redrawn))
}

function Report({ html }: { html: string }): ReactNode {
  // Even a detached document counts a style element as a breach of the Content-Security-Policy.
  const page = new DOMParser().parseFromString(html.slice(html.indexOf('<main')), 'text/html')
  return <article className="paper">{redrawn(page.body)}</article>
}

interface Props {
  fileName: string
  load: (signal: AbortSignal) => Promise<Response>
  back: { label: string; link: string }
}

/** A link to the service's own printable page could not carry a key, so it is fetched and shown here. */
export function Printable({ fileName, load, back }: Props): ReactNode {
  useTitle('Conduct report')
  const query = useLoad(['printable report', back.link], async (signal) => (await load(signal)).text())
  return (
    <Loaded query={query}>
      {(html) => (
        <>
          <div className="row apart screen-only">
            <a className="button" href={back.link}>
              {back.label}
            </a>
            <div className="row">
              <button type="button" className="button" onClick={() => saveFile(fileName, new Blob([html]))}>
                Save as HTML
              </button>
              <button type="button" className="button primary" onClick={() => print()}>
                Print
              </button>
            </div>
          </div>
          <Card>
            <div>
              <Report html={html} />
            </div>
          </Card>
        </>
      )}
    </Loaded>
  )
}
