import type { ReactNode } from 'react'
import { freshTiming } from '../schedules/timing.ts'
import { linkTo } from '../shell/route.ts'
import { Heading } from '../ui/heading.tsx'
import { Composer } from './composer.tsx'
import { freshJob } from './job-draft.ts'

export function NewScreen({ repeats }: { repeats: boolean }): ReactNode {
  const back = repeats
    ? { label: 'Schedules', link: linkTo(['schedules']) }
    : { label: 'Jobs', link: linkTo(['jobs']) }
  return (
    <>
      <Heading title={repeats ? 'New schedule' : 'New job'} back={back}>
        Only the URLs are needed. robots.txt and the pause between requests are always kept to.
      </Heading>
      <Composer job={freshJob} timing={() => freshTiming(repeats ? 'daily' : 'once')} />
    </>
  )
}
