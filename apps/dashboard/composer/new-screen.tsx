import type { ReactNode } from 'react'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { linkTo } from '../shell/route.ts'
import { Heading } from '../ui/heading.tsx'
import { Composer } from './composer.tsx'
import { freshForm } from './form-draft.ts'

export function NewScreen({ repeats }: { repeats: boolean }): ReactNode {
  // If a key is needed, this call makes the dashboard ask for it before anything is typed.
  useLoad(['access'], (signal) => api().call('listJobs', { query: { limit: 1 }, signal }))
  const back = repeats
    ? { label: 'Watches', link: linkTo(['watches']) }
    : { label: 'Jobs', link: linkTo(['jobs']) }
  return (
    <>
      <Heading title={repeats ? 'New watch' : 'New job'} back={back}>
        Only the URLs are needed. Every site’s robots.txt is obeyed, and each gets one request at a time.
      </Heading>
      <Composer
        name={repeats ? 'new watch' : 'new job'}
        initial={() => freshForm(repeats ? 'daily' : 'once')}
      />
    </>
  )
}
