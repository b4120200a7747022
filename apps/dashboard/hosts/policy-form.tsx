import { useMutation } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import type { HostPolicy } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { queries } from '../service/queries.ts'
import { ifStale } from '../service/tagged.ts'
import { Card } from '../ui/card.tsx'
import { Checkbox, Select, TextArea, TextInput } from '../ui/fields.tsx'
import { Form } from '../ui/form.tsx'
import { Failure } from '../ui/failure.tsx'
import { announce } from '../ui/toasts.tsx'
import { useDraft, type Editor } from '../ui/use-draft.ts'
import { ZoneInput } from '../ui/zone-input.tsx'
import { draftOf, LATENCY_NAMES, LATENCY_NUMBERS, policyOf, type PolicyDraft } from './policy-draft.ts'

interface Props {
  host: string
  policy: HostPolicy
  etag: string | undefined
}

const STALE =
  'Nothing was saved: someone else has just changed this policy. The form now shows their version.'

type Part = { editor: Editor<PolicyDraft> }

function Pace({ editor: { bind, tick } }: Part): ReactNode {
  return (
    <>
      <div className="inputs">
        <TextInput
          label="Shortest pause (seconds)"
          type="number"
          min="0"
          step="any"
          placeholder="The service’s own"
          {...bind('delaySeconds')}
        />
        <TextInput label="Crawl only from" type="time" {...bind('from')} />
        <TextInput label="Until" type="time" {...bind('to')} />
        <ZoneInput label="In the time zone" {...bind('timezone')} />
      </div>
      <Checkbox
        label="Do not crawl this host"
        hint="Nothing is sent to it, by any job."
        {...tick('doNotCrawl')}
      />
    </>
  )
}

function Terms({ editor: { draft, bind } }: Part): ReactNode {
  return (
    <>
      <div className="inputs">
        <Select
          label="The site’s terms"
          options={{ '': 'Not reviewed', allows: 'Allow crawling', forbids: 'Forbid crawling' }}
          hint="Shown in conduct reports. Terms that forbid it stop all requests."
          {...bind('verdict')}
        />
        <TextInput
          label="Licence"
          hint="An agreement that lifts the site’s reservation of rights."
          {...bind('licence')}
        />
      </div>
      {draft.verdict && (
        <div className="inputs">
          <TextInput label="Where the terms are" isCode {...bind('termsUrl')} />
          <TextInput label="Reviewed on" placeholder="YYYY-MM-DD" {...bind('reviewedAt')} />
          <TextInput label="What was found" {...bind('note')} />
        </div>
      )}
    </>
  )
}

function Advanced({ editor: { draft, set, bind, tick } }: Part): ReactNode {
  return (
    <details>
      <summary>Lane, robots.txt and response times</summary>
      <div className="stack">
        <div className="inputs">
          <TextInput
            label="Lane"
            hint="Hosts on one server can share a lane, and so one pause."
            {...bind('lane')}
          />
          <Select
            label="If robots.txt answers 401 or 403"
            options={{ '': 'Treat the site as closed', allow: 'Treat the site as open' }}
            {...bind('robotsForbidden')}
          />
        </div>
        <Checkbox label="Slow down when it answers more slowly than usual" {...tick('adapts')} />
        <div className="inputs few">
          {LATENCY_NAMES.map((name) => (
            <TextInput
              key={name}
              label={LATENCY_NUMBERS[name]}
              type="number"
              min="0"
              step="any"
              placeholder="Default"
              value={draft.latency[name] ?? ''}
              onChange={(value) => set({ latency: { ...draft.latency, [name]: value } })}
            />
          ))}
        </div>
        <TextArea
          label="Kinds of page with a baseline of their own"
          isCode
          rows={2}
          placeholder="search = /search"
          {...bind('categories')}
        />
      </div>
    </details>
  )
}

export function PolicyForm({ host, policy, etag }: Props): ReactNode {
  const editor = useDraft(() => draftOf(policy))
  // A save replaces the whole policy, so the form must not go on from one that is out of date.
  const [shown, setShown] = useState(JSON.stringify(policy))
  if (shown !== JSON.stringify(policy)) {
    setShown(JSON.stringify(policy))
    editor.set(draftOf(policy))
  }
  const save = useMutation({
    mutationFn: async () =>
      api()
        .call('setHostPolicy', {
          path: { host },
          headers: { 'if-match': etag },
          body: policyOf(editor.draft),
        })
        .catch(ifStale(STALE)),
    onSuccess: () => announce('good', 'The policy is saved, and applies at once.'),
    onSettled: () => queries.invalidateQueries(),
  })
  return (
    <Card title="Policy" note="What you have decided about this host. It holds for every job.">
      <Form onSubmit={save.mutate}>
        <Pace editor={editor} />
        <Terms editor={editor} />
        <Advanced editor={editor} />
        <Failure error={save.error} />
        <div>
          <button className="button primary" aria-disabled={save.isPending}>
            Save policy
          </button>
        </div>
      </Form>
    </Card>
  )
}
