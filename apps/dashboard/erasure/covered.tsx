import type { ReactNode } from 'react'
import type { ErasurePreview } from '../../client/index.ts'
import { Facts, Figures, type Fact } from '../ui/facts.tsx'
import { Notice } from '../ui/notice.tsx'
import { watchLink } from '../watches/watch-links.ts'
import { counted, whole } from '../words/numbers.ts'
import { clipped, withoutScheme } from '../words/urls.ts'

function figuresOf({ snapshots, pageVersions, records, requests }: ErasurePreview): Fact[] {
  return [
    ['Snapshots', whole(snapshots)],
    ['Page versions', whole(pageVersions)],
    ['Records, with history', whole(records)],
    ['Logged URLs', whole(requests)],
  ]
}

function factsOf(preview: ErasurePreview): Fact[] {
  const { host, urls, otherUrls, otherUrlCount, series, dependentPages } = preview
  const others = otherUrls.map((url) => clipped(url, 200))
  if (otherUrlCount > others.length) others.push(`and ${whole(otherUrlCount - others.length)} more`)
  const watches = series.map(({ series, records }) => (
    <p key={series}>
      {counted(records, 'record')} of <a href={watchLink(series)}>{series}</a>
    </p>
  ))
  return [
    urls
      ? ['Page', `${withoutScheme(urls[0]!)}, by http or https, with or without www.`]
      : ['Host', `${host}, on any port, with or without www. Other subdomains are not included.`],
    [
      'Redirects and further pages',
      others.length > 0 && others.map((url, index) => <p key={index}>{url}</p>),
    ],
    ['Watches', watches.length > 0 && watches],
    [
      'Other pages',
      dependentPages > 0 &&
        `The records of ${counted(dependentPages, 'page')} that redirected here or took fields from here. They are not in the figures.`,
    ],
  ]
}

export function Covered({ preview }: { preview: ErasurePreview }): ReactNode {
  return (
    <>
      <Figures figures={figuresOf(preview)} />
      {!preview.isWhole && (
        <Notice tone="warn">There may be more than these figures show: counting stopped early.</Notice>
      )}
      <Facts facts={factsOf(preview)} />
    </>
  )
}
