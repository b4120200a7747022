import { useMutation } from '@tanstack/react-query'
import { useRef, type KeyboardEvent, type ReactNode } from 'react'
import type { Suggestions } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { Failure } from '../ui/failure.tsx'
import { TextInput } from '../ui/fields.tsx'
import { Icon } from '../ui/icon.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { announce } from '../ui/toasts.tsx'
import { editorOf, type Editor } from '../ui/use-draft.ts'
import { inFormWords } from '../words/errors.ts'
import { examplesOf, withOffer, type Offer } from './offers.ts'
import { TRIAL_LABELS } from './rule-words.ts'
import type { ExampleDraft, RulesDraft } from './rules-draft.ts'
import { Suggested } from './suggested.tsx'
import type { SamplePage } from './use-sample.ts'

const PLACEHOLDERS = ['Copper kettle', '49.90']

async function suggest(rules: RulesDraft, sample: SamplePage): Promise<Suggestions> {
  const examples = examplesOf(rules)
  const body = { ...(await sample.obtain()), examples, locale: rules.locale.trim() || undefined }
  const each = rules.each.trim() || undefined
  const found = await api().call('suggestRules', { body: { ...body, each } })
  // The form's `each` may be wrong, or from before a redesign.
  return each && !found.list ? api().call('suggestRules', { body }) : found
}

function ExampleRow({
  editor: { bind },
  index,
  onEnter,
}: {
  editor: Editor<ExampleDraft>
  index: number
  onEnter: () => void
}): ReactNode {
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return
    event.preventDefault()
    onEnter()
  }
  return (
    <div className="example" role="group" aria-label={`Example ${index + 1}`}>
      <TextInput label="Call it" isCode onKeyDown={onKeyDown} {...bind('name')} />
      <TextInput
        label="The page shows"
        name="example"
        autoComplete="off"
        placeholder={PLACEHOLDERS[index]}
        onKeyDown={onKeyDown}
        {...bind('value')}
      />
    </div>
  )
}

export function ByExample({
  editor: { draft, set },
  sample,
}: {
  editor: Editor<RulesDraft>
  sample: SamplePage
}): ReactNode {
  const { examples } = draft
  const finder = useRef<HTMLButtonElement>(null)
  const finding = useMutation({ mutationFn: () => suggest(draft, sample) })
  const isStored = sample.choice.draft.source === 'stored'
  const mustFetch = isStored && (sample.options.isLive || sample.lookup.data?.snapshot === null)
  const page = sample.url ? <OutsideLink url={sample.lookup.data?.url ?? sample.url} /> : 'the page'
  const where = isStored && sample.isSearch ? 'in the results of your first search at' : 'on'

  function find(): void {
    if (!finding.isPending) finding.mutate()
  }

  function take(offer: Offer): void {
    set(withOffer(draft, offer))
    finding.reset()
    finder.current?.focus()
    announce('good', 'The rules are in the form. The preview shows what they read.')
  }

  return (
    <>
      <p className="quiet">
        Type what you see {where} {isStored ? page : 'the pasted page'}. If it lists many things, take all
        values from one of them.
      </p>
      {examples.map((example, index) => (
        <ExampleRow
          key={index}
          index={index}
          editor={editorOf(example, (changes) =>
            set({ examples: examples.with(index, { ...example, ...changes }) }),
          )}
          onEnter={find}
        />
      ))}
      <div className="row">
        <button
          ref={finder}
          type="button"
          className="button"
          aria-disabled={finding.isPending}
          onClick={find}
        >
          {finding.isPending ? 'Looking…' : 'Find these values'}
        </button>
        <button
          type="button"
          className="button plain"
          onClick={() => set({ examples: [...examples, { name: '', value: '' }] })}
        >
          <Icon name="plus" />
          Another value
        </button>
        {mustFetch && <span className="quiet small">This fetches the page, unless it was just fetched.</span>}
      </div>
      <Failure error={finding.error && inFormWords(finding.error, TRIAL_LABELS)} />
      <div aria-live="polite" className="found">
        {finding.data && <Suggested suggestions={finding.data} rules={draft} onTake={take} />}
      </div>
    </>
  )
}
