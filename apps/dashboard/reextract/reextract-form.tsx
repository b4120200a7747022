import { useMutation } from '@tanstack/react-query'
import { useRef, type ReactNode } from 'react'
import { v4 as uuid } from 'uuid'
import type { Job, ReextractRequest } from '../../client/index.ts'
import { usePages } from '../job/job-queries.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { extractOf, rulesDraftOf, rulesProblem, type RulesDraft } from '../rules/rules-draft.ts'
import { RulesEditor } from '../rules/rules-editor.tsx'
import { api } from '../service/client.ts'
import { useAccess } from '../service/use-access.ts'
import { go } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { DraftNotice } from '../ui/draft-notice.tsx'
import { FormFailure } from '../ui/form-errors.tsx'
import { Form } from '../ui/form.tsx'
import { Notice } from '../ui/notice.tsx'
import { announce } from '../ui/toasts.tsx'
import { editorOf } from '../ui/use-draft.ts'
import { useKeptDraft } from '../ui/use-kept-draft.ts'
import { Consequences } from './consequences.tsx'
import { ShopRules } from './shop-rules.tsx'

interface Draft {
  rules: RulesDraft
  /** The places in the job's overrides of those whose own fields are not to be used. */
  dropped: number[]
}

function requestOf({ spec }: Job, { rules, dropped }: Draft): ReextractRequest {
  const problem = rulesProblem(rules)
  const extract = extractOf(rules)
  if (problem || !extract) throw new Error(problem ?? 'Choose what to read. “Whole pages” gives no records.')
  if (dropped.length === 0) return { extract }
  // An override stays without its fields, since it may also remove personal data.
  const overrides = spec.overrides?.map((override, index) => ({
    ...override,
    render: undefined,
    extract: dropped.includes(index) ? undefined : override.extract,
  }))
  return { extract, overrides }
}

export function ReextractForm({ job }: { job: Job }): ReactNode {
  const editor = useKeptDraft<Draft>(`reextract ${job.id}`, () => ({
    rules: rulesDraftOf(job.spec.extract ?? { preset: 'product' }),
    dropped: [],
  }))
  const { draft, set, bind } = editor
  const pages = usePages(job, { outcome: 'fetched' }).query.data?.items ?? []
  const urls = pages.flatMap(({ url, snapshotId }) => (snapshotId ? url : []))
  // The same rules again, as after a lost answer, give the same job.
  const attempt = useRef({ request: '', key: '' })
  const start = useMutation({
    async mutationFn() {
      const body = requestOf(job, draft)
      const request = JSON.stringify(body)
      if (request !== attempt.current.request) attempt.current = { request, key: uuid() }
      const headers = { 'idempotency-key': attempt.current.key }
      return api().call('reextractJob', { path: { id: job.id }, headers, body })
    },
    onSuccess(made) {
      editor.forget()
      announce('good', 'A new job reads the stored pages again.')
      go(jobLink(made))
    },
  })
  const rules = editorOf(draft.rules, (changes) => set({ rules: { ...draft.rules, ...changes } }))
  return (
    <Form onSubmit={() => start.isPending || start.mutate()} error={start.error} ignoresEnter>
      {useAccess()?.level === 'read' && (
        <Notice tone="warn">This key can only read. You can try rules here, but not start the job.</Notice>
      )}
      <DraftNotice editor={editor} />
      <Card title="Rules">
        <RulesEditor editor={rules} urls={urls} />
      </Card>
      <ShopRules overrides={job.spec.overrides ?? []} {...bind('dropped')} />
      <Card title="What will happen">
        <Consequences job={job} />
        <FormFailure />
        <div>
          <button className="button primary" aria-disabled={start.isPending}>
            Re-extract
          </button>
        </div>
      </Card>
    </Form>
  )
}
