import { linkTo } from '../shell/route.ts'

export function watchLink(series: string, tab?: string): string {
  return linkTo(tab ? ['watches', series, tab] : ['watches', series])
}

export function recordLink(series: string, id: string): string {
  return linkTo(['watches', series, 'records', id])
}
