import type { ErasurePreview } from '../../client/index.ts'
import { counted } from '../words/numbers.ts'
import { clipped, withoutScheme } from '../words/urls.ts'

const LIST = new Intl.ListFormat('en-GB')

export function subjectOf({ host, urls }: ErasurePreview): string {
  return urls?.[0] ? clipped(withoutScheme(urls[0]), 120) : `everything from ${host}`
}

/** Such as "3 snapshots and 1 record with its history". Empty where nothing was found. */
export function contentWords(preview: ErasurePreview): string {
  const { snapshots, pageVersions, records, dependentPages, requests, isWhole } = preview
  const kinds = [
    snapshots && counted(snapshots, 'snapshot'),
    pageVersions && counted(pageVersions, 'page version'),
    records && counted(records, 'record with its history', 'records with their history'),
    dependentPages && `the records of ${counted(dependentPages, 'other page')}`,
    requests && counted(requests, 'URL in the request log', 'URLs in the request log'),
  ].filter((words) => words !== 0)
  return kinds.length === 0 ? '' : `${isWhole ? '' : 'at least '}${LIST.format(kinds)}`
}
