import { useMemo, useState, type ReactNode } from 'react'
import type { Snapshot } from '../../client/index.ts'
import { useSnapshotText } from '../service/use-snapshot-text.ts'
import { Card } from '../ui/card.tsx'
import { Chips } from '../ui/chips.tsx'
import { Select } from '../ui/fields.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Notice } from '../ui/notice.tsx'
import { counted } from '../words/numbers.ts'
import { moment } from '../words/times.ts'
import { clipped } from '../words/urls.ts'
import { compareLines, linesOf, type Line, type View } from './line-diff.ts'

const MOST_LINES = 3000
const MOST_CHARACTERS = 2000
const TAGS = { same: 'div', gap: 'div', added: 'ins', removed: 'del' } as const

interface LinesProps {
  before: string | null
  after: string
  view: View
}

function Lines({ before, after, view }: LinesProps): ReactNode {
  const lines = useMemo((): Line[] | null => {
    if (before !== null) return compareLines(linesOf(before, view), linesOf(after, view))
    return linesOf(after, view).map((text) => ({ kind: 'same', text }))
  }, [before, after, view])
  if (lines === null)
    return (
      <Notice tone="neutral">These versions differ too much to compare here. Download them below.</Notice>
    )
  if (lines.length === 0) {
    const words = before === null ? 'It has no text.' : `Their ${view} is the same.`
    return <Notice tone="neutral">{words}</Notice>
  }
  return (
    <div className="lines" role="group" aria-label={before === null ? 'Content' : 'Differences'} tabIndex={0}>
      {lines.slice(0, MOST_LINES).map(({ kind, text }, index) => {
        const Tag = TAGS[kind]
        return (
          <Tag key={index} className={kind}>
            {clipped(text, MOST_CHARACTERS)}
          </Tag>
        )
      })}
      {lines.length > MOST_LINES && (
        <div className="gap">and {counted(lines.length - MOST_LINES, 'more line')}</div>
      )}
    </div>
  )
}

/** What differs between two versions, or what one of them says. `versions` are newest first. */
export function Comparison({ versions }: { versions: Snapshot[] }): ReactNode {
  const [beforeId, setBeforeId] = useState(versions[1]?.id ?? 'none')
  const [afterId, setAfterId] = useState(versions[0]?.id ?? '')
  const [view, setView] = useState<View>('text')
  const isAlone = beforeId === 'none'
  const before = useSnapshotText(isAlone ? afterId : beforeId)
  const after = useSnapshotText(afterId)
  const options = Object.fromEntries(versions.map(({ id, firstSeenAt }) => [id, moment(firstSeenAt)]))
  return (
    <Card
      title={isAlone ? 'What it said' : 'What differs'}
      tools={
        <Chips label="Show" value={view} options={{ text: 'Text', source: 'Source' }} onChange={setView} />
      }
    >
      {versions.length > 1 && (
        <div className="inputs few">
          <Select
            label="Compare"
            value={beforeId}
            options={{ ...options, none: 'Nothing: show one version' }}
            onChange={setBeforeId}
          />
          <Select label="With" value={afterId} options={options} onChange={setAfterId} />
        </div>
      )}
      <Loaded query={before}>
        {(old) => (
          <Loaded query={after}>
            {(fresh) => <Lines before={isAlone ? null : old} after={fresh} view={view} />}
          </Loaded>
        )}
      </Loaded>
    </Card>
  )
}
