import { useMutation } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { pastedUrls, UrlBox } from '../composer/url-box.tsx'
import { api } from '../service/client.ts'
import { queries } from '../service/queries.ts'
import { Card } from '../ui/card.tsx'
import { DraftNotice } from '../ui/draft-notice.tsx'
import { FormFailure } from '../ui/form-errors.tsx'
import { Form } from '../ui/form.tsx'
import { useKeptDraft } from '../ui/use-kept-draft.ts'
import { FormError, inFormWords, type Labels } from '../words/errors.ts'
import { counted } from '../words/numbers.ts'

const LABEL = 'URLs to add'

/** Gives a sentence that says what was added. */
async function addUrls(id: string, text: string): Promise<string> {
  const { urls, problem } = pastedUrls(text)
  if (problem || urls.length === 0)
    throw new FormError({ label: LABEL }, problem ?? 'Paste at least one URL.')
  const labels: Labels = {
    add: { label: LABEL, words: 'This' },
    'add[*]': (index) => ({ label: LABEL, words: `Line ${urls[Number(index)]?.line}` }),
  }
  const add = urls.map(({ text: url, meta }) => ({ url, meta }))
  const { added } = await api()
    .call('changeScheduleUrls', { path: { id }, body: { add } })
    .catch((error: Error) => Promise.reject(inFormWords(error, labels)))
  const known = add.length - added
  const fresh = added > 0 ? `Added ${counted(added, 'URL')}, for the next run.` : 'No URL was added.'
  return known > 0 ? `${fresh} ${counted(known, 'was', 'were')} on the list already.` : fresh
}

export function AddUrls({ scheduleId }: { scheduleId: string }): ReactNode {
  const editor = useKeptDraft(`urls ${scheduleId}`, () => ({ text: '' }))
  const [result, setResult] = useState('')
  const adding = useMutation({
    mutationFn: (text: string) => addUrls(scheduleId, text),
    async onSuccess(words) {
      editor.reset()
      setResult(words)
      await queries.invalidateQueries()
    },
  })

  function type(text: string): void {
    if (adding.isPending) return
    editor.set({ text })
    setResult('')
    adding.reset()
  }

  return (
    <Card>
      <Form error={adding.error} onSubmit={() => !adding.isPending && adding.mutate(editor.draft.text)}>
        <DraftNotice editor={editor} />
        <UrlBox label={LABEL} value={editor.draft.text} onChange={type} />
        <FormFailure />
        <div className="row">
          <button className="button primary" aria-disabled={adding.isPending}>
            Add URLs
          </button>
          <span role="status">{result}</span>
        </div>
      </Form>
    </Card>
  )
}
