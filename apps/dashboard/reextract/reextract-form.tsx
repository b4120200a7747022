import { useMutation } from '@tanstack/react-query'
import { useRef, type ReactNode } from 'react'
import { v4 as uuid } from 'uuid'
import type { Job } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { useAccess } from '../service/use-access.ts'
import { go } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { DraftNotice } from '../ui/draft-notice.tsx'
import { FormFailure } from '../ui/form-errors.tsx'
import { Form } from '../ui/form.tsx'
import { Notice } from '../ui/notice.tsx'
import { announce } from '../ui/toasts.tsx'
import { useKeptDraft } from '../ui/use-kept-draft.ts'
import { inFormWords } from '../words/errors.ts'
import { Consequences } from './consequences.tsx'
import { JobRules } from './job-rules.tsx'
import { labelsOf, reextractDraftOf, requestOf } from './reextract-draft.ts'

export function ReextractForm({ job }: { job: Job }): ReactNode {
  const editor = useKeptDraft(`reextract ${job.id}`, () => reextractDraftOf(job.spec))
  // The same rules again, as after a lost answer, give the same job.
  const attempt = useRef({ request: '', key: '' })
  const start = useMutation({
    async mutationFn() {
      const body = requestOf(job.spec, editor.draft)
      const request = JSON.stringify(body)
      if (request !== attempt.current.request) attempt.current = { request, key: uuid() }
      const headers = { 'idempotency-key': attempt.current.key }
      return api()
        .call('reextractJob', { path: { id: job.id }, headers, body })
        .catch((error: Error) => {
          throw inFormWords(error, labelsOf(job.spec))
        })
    },
    onSuccess(made) {
      editor.forget()
      announce('good', 'A new job reads the stored pages again.')
      go(jobLink(made))
    },
  })
  return (
    <Form onSubmit={() => start.isPending || start.mutate()} error={start.error} ignoresEnter>
      {useAccess()?.level === 'read' && (
        <Notice tone="warn">This key can only read. You can try rules here, but not start the job.</Notice>
      )}
      <DraftNotice editor={editor} />
      <JobRules job={job} editor={editor} />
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
