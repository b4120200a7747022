import { useMutation, type UseMutationResult, type UseQueryResult } from '@tanstack/react-query'
import type { Sample, SuggestRequest } from '../../client/index.ts'
import { queries, useLoad } from '../service/queries.ts'
import { useDraft, type Editor } from '../ui/use-draft.ts'
import { useSettled } from '../ui/use-settled.ts'
import { fetchSample, findSample, sampleKeyOf, type SampleOptions } from './sample-calls.ts'
import { suitsExamples } from './trial.ts'

export const OTHER_URL = 'other'

export interface SampleChoice {
  source: 'stored' | 'pasted'
  /** One of the URLs, or `OTHER_URL` for `typed`. */
  picked: string
  typed: string
  pasted: string
}

export type GivenPage = Pick<SuggestRequest, 'html' | 'url' | 'snapshotId'>

/** The page on which rules are previewed and examples are looked for. */
export interface SamplePage {
  choice: Editor<SampleChoice>
  options: SampleOptions
  /** Empty while there is none. */
  url: string
  /** The page is what a search at `url` answers. */
  isSearch: boolean
  lookup: UseQueryResult<Sample>
  fetching: UseMutationResult<string, Error, string>
  /** Fetches the page if it has no snapshot that will do, so call it only when the user has asked. */
  obtain: () => Promise<GivenPage>
}

export function useSample(urls: string[], options: SampleOptions): SamplePage {
  const choice = useDraft<SampleChoice>(() => ({ source: 'stored', picked: '', typed: '', pasted: '' }))
  const { source, picked, typed, pasted } = choice.draft
  const url = picked === OTHER_URL ? typed.trim() : urls.includes(picked) ? picked : (urls[0] ?? '')
  const request = useSettled(url && sampleKeyOf(url, options))
  const lookup = useLoad(['sample', request], (signal) => findSample(request, signal), {
    enabled: request !== '',
  })
  const fetching = useMutation({
    mutationFn: (asked: string) => fetchSample(asked, options),
    onSuccess: () => queries.invalidateQueries({ queryKey: ['sample'] }),
  })

  async function obtain(): Promise<GivenPage> {
    if (source === 'pasted' && !pasted.trim()) throw new Error('Paste the page’s HTML under “Preview” first.')
    if (source === 'pasted') return { html: pasted, url: url ? lookup.data?.url : undefined }
    if (!url) throw new Error('Give the URL of a page first, or paste its HTML under “Preview”.')
    const { snapshot } = await findSample(sampleKeyOf(url, options))
    if (snapshot && (!options.isLive || suitsExamples(snapshot, Date.now())))
      return { snapshotId: snapshot.id }
    const snapshotId = await fetchSample(url, options)
    await queries.invalidateQueries({ queryKey: ['sample'] })
    return { snapshotId }
  }

  return { choice, options, url, isSearch: options.searches?.has(url) ?? false, lookup, fetching, obtain }
}
