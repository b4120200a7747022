import { useRef, type ReactNode } from 'react'
import { TextArea } from '../ui/fields.tsx'
import { counted } from '../words/numbers.ts'
import { pastedUrls, without, type PastedUrls } from './pasted-urls.ts'
import './url-box.css'

export { pastedUrls }

const MOST_LISTED = 1000

interface Props {
  label: string
  value: string
  onChange: (text: string) => void
}

function Lines({ label, lines }: { label: string; lines: string[] }): ReactNode {
  return (
    <ul className="url-lines small" aria-label={label} tabIndex={0}>
      {lines.slice(0, MOST_LISTED).map((line, index) => (
        <li key={index}>{line}</li>
      ))}
      {lines.length > MOST_LISTED && <li>and {counted(lines.length - MOST_LISTED, 'more', 'more')}</li>}
    </ul>
  )
}

function summaryOf({ urls }: PastedUrls): string {
  if (urls.length === 0) return 'One to a line, joined by commas, or columns copied from a spreadsheet.'
  const columns = Object.keys(urls[0]!.meta ?? {})
  const kept = columns.length > 0 ? `. Kept with each: ${columns.join(', ')}` : ''
  return counted(urls.length, 'URL') + kept
}

/** URLs as people paste them. `pastedUrls(value)` gives them, or a `problem` while they cannot be sent. */
export function UrlBox({ label, value, onChange }: Props): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null)
  const pasted = pastedUrls(value)
  const { bad, notes, problem } = pasted

  function drop(): void {
    onChange(without(value, bad))
    box.current?.focus()
  }

  function showFirst(): void {
    const area = box.current!
    const lines = area.value.split('\n')
    const index = bad[0]!.line - 1
    const start = lines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0)
    area.focus()
    area.setSelectionRange(start, start + (lines[index]?.length ?? 0))
    area.scrollTo(0, ((index - 1) * area.scrollHeight) / lines.length)
  }

  return (
    <div className="stack tight">
      <TextArea
        ref={box}
        label={label}
        isCode
        rows={5}
        wrap="off"
        placeholder={'https://shop.example/kettle\nhttps://shop.example/toaster'}
        hint={summaryOf(pasted)}
        value={value}
        onChange={onChange}
      />
      {problem && (
        <div className="bad-lines bad stack tight">
          <div className="row apart">
            <strong role="status">
              {bad.length > 0 ? `${counted(bad.length, 'line')} cannot be used` : problem}
            </strong>
            {bad.length > 0 && (
              <div className="row">
                <button type="button" className="button" onClick={showFirst}>
                  {bad.length === 1 ? 'Go to it' : 'Go to the first'}
                </button>
                <button type="button" className="button" onClick={drop}>
                  {bad.length === 1 ? 'Drop it' : 'Drop them'}
                </button>
              </div>
            )}
          </div>
          {bad.length > 0 && (
            <Lines
              label="Lines that cannot be used"
              lines={bad.map((entry) => `Line ${entry.line}: ${entry.problem}.`)}
            />
          )}
        </div>
      )}
      {notes.length > 0 && (
        <Lines label="Notes on lines" lines={notes.map((note) => note.replace(/^l/, 'L'))} />
      )}
    </div>
  )
}
