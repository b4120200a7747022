import type { ReactNode } from 'react'

const RING = 'M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0'

const PATHS = {
  alert: 'M12 4 2.5 20h19ZM12 10v4m0 3v.01',
  arrow: 'M5 12h14m-5-5 5 5-5 5',
  back: 'm14 6-6 6 6 6',
  check: `${RING}m5.5 .3 2.5 2.5 4.5-5`,
  clock: `${RING}M12 7v5l3 2`,
  close: 'm6 6 12 12M18 6 6 18',
  copy: 'M9 9h11v11H9ZM5 15H4V4h11v1',
  download: 'M12 4v11m-4-4 4 4 4-4M5 20h14',
  globe: `${RING}h18M12 3c-5 5-5 13 0 18c5-5 5-13 0-18`,
  info: `${RING}M12 11v5m0-8v.01`,
  key: 'M4 16a4 4 0 1 0 8 0a4 4 0 1 0-8 0m7-3 9-9m-3 3 3 3',
  list: 'M4 6h16M4 12h16M4 18h10',
  moon: 'M20 14.500A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.500Z',
  plus: 'M12 5v14M5 12h14',
  sun: 'M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 2v2m0 16v2M2 12h2m16 0h2M5 5l1.5 1.500m11 11L19 19M5 19l1.5-1.500m11-11L19 5',
}

export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path
        d={PATHS[name]}
        fill="none"
        stroke="currentColor"
        strokeWidth="2"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  )
}
