import { useState, type ReactNode } from 'react'
import type { ErasurePreview } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { useAccess } from '../service/use-access.ts'
import { setParams, useRoute } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Choices } from '../ui/choices.tsx'
import { TextInput } from '../ui/fields.tsx'
import { LastError } from '../ui/form-errors.tsx'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Notice } from '../ui/notice.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { refusalOf } from '../words/refusal.ts'
import { Covered } from './covered.tsx'
import { EraseButton, type Selector } from './erase-button.tsx'
import { contentWords, subjectOf } from './erasure-words.ts'
import { FetchedAgain } from './fetched-again.tsx'
import { OutOfReach } from './out-of-reach.tsx'
import './erasure.css'

type By = 'url' | 'host'

const LABELS = { url: 'URL', host: 'Host' }

const WAYS: Record<By, [string, string]> = {
  url: ['One page', 'With the places that it redirected to'],
  host: ['A whole host', 'Every page stored from it'],
}

/** An address with both stands for the one page, which is the smaller loss. */
function chosenIn(address: URLSearchParams): [By, string] {
  const isHost = !address.get('url') && (address.has('host') || address.get('by') === 'host')
  const by = isHost ? 'host' : 'url'
  return [by, address.get(by) ?? '']
}

function choose(by: By, typed: string): void {
  setParams({ url: '', host: '', [by]: typed, by: by === 'host' && !typed ? by : '' })
}

function hostIn(url: string): string {
  return URL.parse(url.includes('://') ? url : `https://${url.trim()}`)?.hostname ?? ''
}

function takeFocus(element: HTMLElement | null): void {
  element?.focus()
}

function Erased({ erased }: { erased: ErasurePreview }): ReactNode {
  const content = contentWords(erased)
  return (
    <div ref={takeFocus} tabIndex={-1} className="erased">
      <Notice tone={content ? 'good' : 'neutral'} title={`Erased ${subjectOf(erased)}`} isAlert>
        {content ? `Gone: ${content}.` : 'Nothing had been found under this address.'}
      </Notice>
    </div>
  )
}

function Consequences({ preview }: { preview: ErasurePreview }): ReactNode {
  return (
    <div className="columns">
      <FetchedAgain preview={preview} />
      <OutOfReach />
    </div>
  )
}

function Plan(props: Parameters<typeof EraseButton>[0]): ReactNode {
  const { preview } = props
  return (
    <>
      <Card title="What will be erased">
        {!contentWords(preview) && (
          <Notice tone="info" title="Nothing was found under this address">
            {preview.urls &&
              'Its port, path and query must be as they were fetched. In doubt, erase the host.'}
          </Notice>
        )}
        <Covered preview={preview} />
        <EraseButton {...props} />
      </Card>
      <Consequences preview={preview} />
    </>
  )
}

export function ErasureScreen(): ReactNode {
  const [by, typed] = chosenIn(useRoute().query)
  const subject = JSON.stringify({ [by]: typed.trim() })
  // What is shown, and so what the button erases, is never that of an earlier text.
  const isReady = useSettled(subject) === subject && typed.trim() !== ''
  const selector = JSON.parse(subject) as Selector
  const query = useLoad(
    ['erasure', selector],
    (signal) => api().call('previewErasure', { query: selector, signal }),
    {
      enabled: isReady,
    },
  )
  const [done, setDone] = useState<{ subject: string; erased: ErasurePreview } | null>(null)
  if (done && done.subject !== subject) setDone(null)
  const refusal = refusalOf(query.error, LABELS)
  const access = useAccess()
  return (
    <div className="erasure stack">
      <Heading title="Erasure">
        Remove what is stored of a page or a host from every job and watch, as when a person asks for it.
      </Heading>
      {access && access.level !== 'admin' && (
        <Notice tone="warn" title="This key may not erase">
          You can see what an erasure covers. To carry it out, use an admin key or ask whoever runs this
          service.
        </Notice>
      )}
      <Card>
        <Choices
          label="What to erase"
          value={by}
          options={WAYS}
          onChange={(other) => choose(other, other === 'host' ? hostIn(typed) : '')}
        />
        <LastError value={refusal}>
          <TextInput
            label={LABELS[by]}
            isCode
            placeholder={by === 'url' ? 'https://shop.example/reviews/17' : 'shop.example'}
            hint="Typing erases nothing. You first see what it covers."
            value={typed}
            onChange={(text) => choose(by, text)}
          />
        </LastError>
      </Card>
      {done && (
        <>
          <Erased erased={done.erased} />
          <Consequences preview={done.erased} />
        </>
      )}
      {!done && isReady && !refusal && (
        <Loaded query={query}>
          {(preview) => (
            <Plan selector={selector} preview={preview} onErased={(erased) => setDone({ subject, erased })} />
          )}
        </Loaded>
      )}
    </div>
  )
}
