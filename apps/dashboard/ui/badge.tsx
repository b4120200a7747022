import type { ReactNode } from 'react'
import { sentenceCase } from '../words/reasons.ts'

export type Tone = 'neutral' | 'good' | 'info' | 'warn' | 'bad'

/** One colour for each word, wherever it stands: on a job, page, change, host, run or delivery. */
const TONES: Record<string, Tone> = {
  running: 'info',
  active: 'info',
  new: 'info',
  back: 'info',
  completed: 'good',
  fetched: 'good',
  delivered: 'good',
  paused: 'warn',
  waiting: 'warn',
  changed: 'warn',
  partial: 'warn',
  capped: 'warn',
  incomplete: 'warn',
  blocked: 'bad',
  failed: 'bad',
  gone: 'bad',
}

export function toneOf(state: string): Tone {
  return TONES[state] ?? 'neutral'
}

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>
}

export function StateBadge({ state }: { state: string }): ReactNode {
  const live = state === 'running' || state === 'active' ? ' live' : ''
  return <span className={`badge ${toneOf(state)}${live}`}>{sentenceCase(state)}</span>
}
