import { useMutation } from '@tanstack/react-query'
import { useRef, type ReactNode } from 'react'
import type { Host } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { queries } from '../service/queries.ts'
import { ifStale, tagged } from '../service/tagged.ts'
import { Card } from '../ui/card.tsx'
import { DraftNotice } from '../ui/draft-notice.tsx'
import { FormFailure } from '../ui/form-errors.tsx'
import { Form } from '../ui/form.tsx'
import { announce } from '../ui/toasts.tsx'
import { inFormWords } from '../words/errors.ts'
import { PolicyConflict } from './policy-conflict.tsx'
import { API_FIELDS, differences, draftOf, policyOf, type PolicyDraft } from './policy-draft.ts'
import { PolicyFields } from './policy-fields.tsx'
import { usePolicyEditor, type PolicyVersion } from './use-policy-editor.ts'

const STALE = 'Nothing was saved, since the policy has changed. Look at that change, then save again.'

async function savePolicy(host: string, draft: PolicyDraft, { etag }: PolicyVersion): Promise<PolicyVersion> {
  const headers = etag ? { 'if-match': etag } : { 'if-none-match': '*' }
  const { policy, etag: savedTag } = await tagged<Host>(
    api().raw('setHostPolicy', { path: { host }, headers, body: policyOf(draft) }),
  ).catch(ifStale(STALE))
  return { policy, etag: savedTag }
}

export function PolicyForm({ host, current }: { host: string; current: PolicyVersion }): ReactNode {
  const editor = usePolicyEditor(host, current)
  const before = draftOf(editor.base.policy)
  const theirs = differences(draftOf(current.policy), before)
  const isStale = Object.keys(theirs).length > 0
  const button = useRef<HTMLButtonElement>(null)

  const save = useMutation({
    async mutationFn(draft: PolicyDraft) {
      try {
        // A version that differs in no control needs no second look.
        return await savePolicy(host, draft, isStale ? editor.base : current)
      } catch (error) {
        throw inFormWords(error as Error, API_FIELDS)
      } finally {
        await queries.invalidateQueries({ queryKey: ['host', host] })
      }
    },
    onSuccess(saved, sent) {
      // What was typed while the call was under way is still to be saved.
      editor.rebase(saved, differences(editor.draft, sent))
      announce('good', 'The policy is saved, and applies at once.')
      void queries.invalidateQueries({ queryKey: ['latency', host] })
    },
  })

  function goOnWith(edits: Partial<PolicyDraft>): void {
    editor.rebase(current, edits)
    save.reset()
    button.current?.focus()
  }

  return (
    <Card title="Policy" note="What you have decided about this host. It holds for every job.">
      <Form error={save.error} onSubmit={() => !save.isPending && save.mutate(editor.draft)}>
        <DraftNotice editor={editor} />
        <PolicyFields editor={editor} />
        {isStale && !save.isPending && (
          <PolicyConflict
            before={before}
            theirs={theirs}
            yours={editor.edits}
            onKeep={() => goOnWith(editor.edits)}
            onDiscard={() => goOnWith({})}
          />
        )}
        <FormFailure />
        <div>
          <button ref={button} className="button primary" aria-disabled={save.isPending}>
            Save policy
          </button>
        </div>
      </Form>
    </Card>
  )
}
