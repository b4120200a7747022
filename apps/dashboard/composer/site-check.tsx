import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Purpose } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { Failure } from '../ui/failure.tsx'
import { Icon } from '../ui/icon.tsx'
import { TONE_ICONS } from '../ui/notice.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { findingsOf } from './findings.ts'

/** It sends requests to the site, so it waits to be asked. */
export function SiteCheck({ url, purpose }: { url?: string; purpose: Purpose }): ReactNode {
  const check = useMutation({ mutationFn: () => api().call('preflight', { body: { url: url ?? '' } }) })
  return (
    <div className="well stack">
      <div className="row apart">
        <h3>What the site allows</h3>
        <button
          type="button"
          className="button"
          disabled={!url}
          aria-disabled={check.isPending}
          onClick={() => check.isPending || check.mutate()}
        >
          {check.isPending ? 'Checking…' : 'Check the site'}
        </button>
      </div>
      <Failure error={check.error} />
      <div role="status">
        {check.data ? (
          <ul className="findings stack tight">
            {findingsOf(check.data, purpose).map(({ tone, words, link, code }, index) => (
              <li key={index} className={tone}>
                <Icon name={TONE_ICONS[tone]} />
                <span>
                  {words} {link && <OutsideLink url={link} />}
                  {code && <code>{code}</code>}
                </span>
              </li>
            ))}
          </ul>
        ) : (
          <p className="quiet">
            Reads robots.txt and the first URL, at the site’s own pace, and tells you what a crawl would meet.
            No page is stored.
          </p>
        )}
      </div>
    </div>
  )
}
