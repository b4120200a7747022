import type { ReactNode } from 'react'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { Card } from '../ui/card.tsx'
import { DraftNotice } from '../ui/draft-notice.tsx'
import { TextArea, TextInput } from '../ui/fields.tsx'
import { LastError } from '../ui/form-errors.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { useKeptDraft } from '../ui/use-kept-draft.ts'
import { useSettled } from '../ui/use-settled.ts'
import { refusalOf } from '../words/refusal.ts'
import { Verdict } from './verdict.tsx'

const LABELS = { url: 'URL or path', agent: 'Crawler' }

interface Props {
  /** Under which the typing is kept. */
  name: string
  robotsTxt: string
  url: string
  /** Where the file came from. It is shown until the file is changed. */
  hint: string
}

export function Tester({ name, hint, ...initial }: Props): ReactNode {
  const editor = useKeptDraft(name, () => ({ ...initial, agent: '' }))
  const { draft, bind } = editor
  const body = useSettled(
    JSON.stringify({
      robotsTxt: draft.robotsTxt,
      url: draft.url.trim() || '/',
      agent: draft.agent.trim() || undefined,
    }),
  )
  const query = useLoad(
    ['robots check', body],
    (signal) => api().call('checkRobots', { body: JSON.parse(body), signal }),
    { keepsLast: true },
  )
  const refusal = refusalOf(query.error, LABELS)
  const isChanged = draft.robotsTxt !== initial.robotsTxt
  return (
    <Card>
      {!editor.isKept && <DraftNotice editor={editor} />}
      <LastError value={refusal}>
        <div className="columns">
          <div className="stack">
            <TextArea label="robots.txt" isCode rows={14} hint={!isChanged && hint} {...bind('robotsTxt')} />
            <div>
              <button type="button" className="button" onClick={editor.reset}>
                Start again
              </button>
            </div>
          </div>
          <div className="stack">
            <TextInput label={LABELS.url} isCode placeholder="/" {...bind('url')} />
            <TextInput
              label={LABELS.agent}
              isCode
              placeholder="This service"
              hint="A name or a whole User-Agent."
              {...bind('agent')}
            />
            {!refusal && <Loaded query={query}>{(check) => <Verdict check={check} />}</Loaded>}
          </div>
        </div>
      </LastError>
    </Card>
  )
}
