import type { Job } from '../../client/index.ts'
import { linkTo } from '../shell/route.ts'

export function jobTitle({ name, id }: Pick<Job, 'name' | 'id'>): string {
  // The start of an id is a time, which jobs of one day share.
  return name ?? `Job ${id.slice(-8)}`
}

export function jobLink({ id }: { id: string }, tab?: string): string {
  return linkTo(tab ? ['jobs', id, tab] : ['jobs', id])
}

export function isMoving({ status }: Pick<Job, 'status'>): boolean {
  return status === 'running' || status === 'queued'
}

/** The service advises a retry where it may help, which it does not for pages that are not there. */
export function canRetry({ kind, status, reason }: Pick<Job, 'kind' | 'status' | 'reason'>): boolean {
  if (kind === 'reextract') return false
  return (
    status === 'cancelled' || reason?.code === 'incomplete' || /retry the job/.test(reason?.message ?? '')
  )
}

export function pagesDone({ counts }: Pick<Job, 'counts'>): number {
  return counts.fetched + counts.skipped + counts.failed
}

export function hasFields({ spec }: Pick<Job, 'spec'>): boolean {
  return [spec, ...(spec.overrides ?? [])].some(
    ({ extract, follow }) =>
      extract ?? (Array.isArray(follow) && follow.some((rule) => typeof rule === 'object' && rule.carry)),
  )
}

/** The field that identifies the job's records, if any does. */
export function keyFieldOf({ spec: { extract } }: Pick<Job, 'spec'>): string | undefined {
  return extract?.key ?? (extract?.variants && extract.each === undefined ? 'variant' : undefined)
}
