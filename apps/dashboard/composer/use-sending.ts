import { useMutation, type UseMutationResult } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import { v4 as uuid } from 'uuid'
import type { Schedule } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { api, statusOf } from '../service/client.ts'
import { tagged, type Tagged } from '../service/tagged.ts'
import { go } from '../shell/route.ts'
import { announce } from '../ui/toasts.tsx'
import type { KeptEditor } from '../ui/use-kept-draft.ts'
import { watchLink } from '../watches/watch-links.ts'
import { formDraftOf, type FormDraft } from './form-draft.ts'
import { inJobFormWords } from './job-labels.ts'
import { mergeEdits, type Merged } from './merge-edits.ts'
import { submissionOf } from './submission.ts'

const MADE_EARLIER =
  'Nothing new was made: an earlier try did reach the service, with the form as it was then. ' +
  'Look for it under Watches or Jobs. To make another all the same, send the form again.'

export function loadSchedule(id: string, signal?: AbortSignal): Promise<Tagged<Schedule>> {
  return tagged<Schedule>(api().raw('getSchedule', { path: { id }, signal }))
}

/** Gives the link to what was made. */
async function send(draft: FormDraft): Promise<string> {
  const call = submissionOf(draft)
  if (call.kind === 'job') return jobLink(await api().createJob(call.body, { idempotencyKey: draft.key }))
  const { series } =
    call.kind === 'edit'
      ? await api().call('updateSchedule', {
          path: { id: call.id },
          headers: { 'if-match': call.etag },
          body: call.body,
        })
      : await api().call('createSchedule', { headers: { 'idempotency-key': draft.key }, body: call.body })
  announce('good', 'The watch is saved.')
  return watchLink(series)
}

/** The link to what was made, or the newer version that kept an edit from being saved. */
async function trySending(draft: FormDraft): Promise<string | FormDraft> {
  try {
    return await send(draft)
  } catch (error) {
    if (statusOf(error) !== 412 || !draft.edited) throw inJobFormWords(error as Error, draft)
    const newer = formDraftOf(await loadSchedule(draft.edited.id))
    const merged = mergeEdits(draft, newer)
    // A pause changes the tag too, and nothing that this form holds.
    return merged.changed.length === 0 && newer.edited?.etag !== draft.edited.etag
      ? trySending(merged.draft)
      : newer
  }
}

/** Its data is the merge, after an edit that came too late. */
export function useSending({
  draft,
  set,
  forget,
}: KeptEditor<FormDraft>): UseMutationResult<Merged | null, Error, void> {
  const latest = useRef(draft)
  useEffect(() => {
    latest.current = draft
  })
  return useMutation({
    async mutationFn() {
      const outcome = await trySending(draft).catch((error: unknown) => {
        if (statusOf(error) !== 422) throw error
        set({ key: uuid() })
        throw new Error(MADE_EARLIER, { cause: error })
      })
      if (typeof outcome === 'string') {
        forget()
        go(outcome)
        return null
      }
      const merged = mergeEdits(latest.current, outcome)
      set(merged.draft)
      return merged
    },
  })
}
