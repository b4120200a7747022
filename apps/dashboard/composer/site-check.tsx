import type { ReactNode } from 'react'
import type { Editor } from '../ui/use-draft.ts'
import { counted, whole } from '../words/numbers.ts'
import type { FormDraft } from './form-draft.ts'
import { sitesIn } from './job-draft.ts'
import { SiteFindings } from './site-findings.tsx'
import { useSiteChecks } from './use-site-checks.ts'

const AT_A_PRESS = 20
const MOST_NAMED = 10

function uncheckedWords(hosts: string[]): string {
  const more = hosts.length > MOST_NAMED ? ` and ${whole(hosts.length - MOST_NAMED)} more` : ''
  return `Not checked: ${hosts.slice(0, MOST_NAMED).join(', ')}${more}.`
}

/** It sends requests to the sites, so it waits to be asked. */
export function SiteCheck({ editor }: { editor: Editor<FormDraft> }): ReactNode {
  const { checks, isBusy, run } = useSiteChecks(editor.draft.purpose)
  const sites = Array.from(sitesIn(editor.draft), ([host, urls]) => {
    const url = urls.find((each) => checks.has(each)) ?? urls[0]!
    return { host, url, count: urls.length, check: checks.get(url) }
  })
  const unchecked = sites.filter(({ check }) => !check)
  const isStarted = unchecked.length < sites.length
  const next = (unchecked.length > 0 ? unchecked : sites).slice(0, AT_A_PRESS)
  const isRest = isStarted && unchecked.length > 0
  const words = isRest
    ? `Check ${counted(next.length, 'more site')}`
    : sites.length > 1
      ? 'Check the sites'
      : 'Check the site'
  return (
    <div className="well stack">
      <div className="row apart">
        <h3>{sites.length > 1 ? `What the ${whole(sites.length)} sites allow` : 'What the site allows'}</h3>
        <button
          type="button"
          className="button"
          disabled={sites.length === 0}
          aria-disabled={isBusy}
          onClick={() => run(next.map(({ url }) => url))}
        >
          {isBusy ? 'Checking…' : words}
        </button>
      </div>
      <div role="status" aria-atomic={false} className="stack tight">
        {sites.map(
          ({ check, count, ...page }) =>
            check && (
              <SiteFindings
                key={page.host}
                page={page}
                check={check}
                count={count}
                isAlone={sites.length === 1}
                editor={editor}
              />
            ),
        )}
        {isRest && (
          <p className="checked-site warn toned">{uncheckedWords(unchecked.map(({ host }) => host))}</p>
        )}
        {!isStarted && (
          <p className="quiet">
            Reads each site’s robots.txt and first URL, at its own pace. It tells you what a crawl would meet,
            and finds next pages and search forms. No page is stored.
          </p>
        )}
      </div>
    </div>
  )
}
