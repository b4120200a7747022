import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { siteOf } from '../../core/url-list/entries.ts'
import { api } from '../service/client.ts'
import { Notice } from '../ui/notice.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { errorWords } from '../words/errors.ts'
import { withoutCalls } from '../words/reasons.ts'
import { clipped, withoutScheme } from '../words/urls.ts'
import { pagerFinding } from './findings.ts'
import type { FormDraft } from './form-draft.ts'
import { isTaken, taken, type Offer } from './offers.ts'
import { pagingWords } from './sources/paging-draft.ts'

interface Props {
  editor: Editor<FormDraft>
  /** The page of the listing that the preview shows. */
  url: string
}

async function lookAt(url: string, { purpose }: FormDraft): Promise<{ words: string; offer?: Offer }> {
  const { pager, obstacle } = await api().call('preflight', { body: { url, purpose } })
  if (pager) return pagerFinding(pager)
  const words = obstacle
    ? withoutCalls(obstacle.message)
    : `No next page was found at ${clipped(withoutScheme(url), 80)}. If there is one, name it under “Next pages”.`
  return { words }
}

/** Someone who has not checked the site would watch a listing's first page, and take that for all of it. */
export function NextPageNotice({ editor: { draft, set }, url }: Props): ReactNode {
  const page = { host: siteOf(url)?.host ?? '', url }
  const look = useMutation({ mutationFn: () => lookAt(url, draft) })
  const offer = look.data?.offer
  const isDone = offer !== undefined && isTaken(offer, page, draft)
  const paging = draft.shops.find(({ host }) => host.trim() === page.host)?.paging ?? draft.paging
  if (!draft.rules.each.trim() || (!isDone && (pagingWords(paging) || draft.links.isOn))) return null

  function press(): void {
    if (look.isPending || isDone) return
    if (offer) set(taken(offer, page, draft))
    else look.mutate()
  }

  const button = (
    <button type="button" className="button" aria-disabled={look.isPending || isDone} onClick={press}>
      {look.isPending ? 'Looking…' : offer ? 'Read its further pages' : 'Look for a next page'}
    </button>
  )
  return (
    <div role="status">
      <Notice
        tone={isDone ? 'good' : 'info'}
        title={isDone ? 'Its further pages will be read' : 'Only this page of the listing will be read'}
        action={button}
      >
        {!isDone && (look.error ? errorWords(look.error) : look.data?.words)}
      </Notice>
    </div>
  )
}
