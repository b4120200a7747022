import type { ReactNode } from 'react'
import { Icon } from '../ui/icon.tsx'
import { TONE_ICONS } from '../ui/notice.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { errorWords } from '../words/errors.ts'
import { clipped, withoutScheme } from '../words/urls.ts'
import { findingsOf, type Finding } from './findings.ts'
import type { FormDraft } from './form-draft.ts'
import { isTaken, taken, type CheckedPage, type Offer } from './offers.ts'
import type { Check } from './use-site-checks.ts'

const OFFERS: Record<Offer['kind'], [take: string, taken: string]> = {
  pager: ['Read its further pages', 'Its further pages will be read'],
  form: ['Search with this form', 'Added under “Search forms and APIs”'],
  scripts: ['Run its scripts', 'Its scripts will be run'],
}

interface Props {
  page: CheckedPage
  check: Check
  /** How many URLs the site has in the form. */
  count: number
  isAlone: boolean
  editor: Editor<FormDraft>
}

function OfferButton({
  offer,
  page,
  editor: { draft, set },
}: Pick<Props, 'page' | 'editor'> & { offer: Offer }): ReactNode {
  const isDone = isTaken(offer, page, draft)
  return (
    <div className="offer">
      <button
        type="button"
        className={isDone ? 'button plain' : 'button'}
        aria-disabled={isDone}
        onClick={() => isDone || set(taken(offer, page, draft))}
      >
        {OFFERS[offer.kind][isDone ? 1 : 0]}
      </button>
    </div>
  )
}

function verdictOf(findings: Finding[]): [Finding['tone'], string] {
  if (findings.some(({ tone }) => tone === 'bad')) return ['bad', 'This page cannot be read']
  if (findings.some(({ tone }) => tone === 'warn')) return ['warn', 'Needs a look']
  return [
    'good',
    findings.some(({ offer }) => offer?.kind === 'pager') ? 'Has further pages' : 'No obstacle found',
  ]
}

export function SiteFindings({ page, check, count, isAlone, editor }: Props): ReactNode {
  if (check.state === 'waiting') return <p className="checked-site quiet">Checking {page.host}…</p>
  if (check.state === 'failed')
    return (
      <p className="checked-site bad toned">
        {page.host} was not checked. {errorWords(check.error)}
      </p>
    )
  const findings = findingsOf(check.preflight, editor.draft.purpose)
  const list = (
    <ul className="findings stack tight">
      {findings.map(({ tone, words, link, offer }, index) => (
        <li key={index} className={tone}>
          <Icon name={TONE_ICONS[tone]} />
          <div>
            {words} {link && <OutsideLink url={link} />}
            {offer && <OfferButton offer={offer} page={page} editor={editor} />}
          </div>
        </li>
      ))}
      {count > 1 && (
        <li className="quiet small">
          Of its {count} URLs, only {clipped(withoutScheme(page.url), 80)} was checked.
        </li>
      )}
    </ul>
  )
  if (isAlone) return list
  const [tone, verdict] = verdictOf(findings)
  return (
    <details className="checked-site" open={tone === 'bad'}>
      <summary>
        {page.host} <span className={`toned small ${tone}`}>{verdict}</span>
      </summary>
      {list}
    </details>
  )
}
