import { useSyncExternalStore } from 'react'

export interface Route {
  segments: string[]
  query: URLSearchParams
}

function subscribe(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment)
  } catch {
    return segment
  }
}

function useHash(): string {
  return useSyncExternalStore(subscribe, () => location.hash.slice(1))
}

/** The hash names the screen. */
export function useRoute(): Route {
  const hash = useHash()
  const [path = '', ...query] = hash.split('?')
  return {
    segments: path.split('/').filter(Boolean).map(decoded),
    query: new URLSearchParams(query.join('?')),
  }
}

export function linkTo(segments: string[], query: Record<string, string | undefined> = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]))
  const search = given.length > 0 ? `?${new URLSearchParams(given).toString()}` : ''
  return `/#/${segments.map(encodeURIComponent).join('/')}${search}`
}

export function go(link: string): void {
  location.assign(link)
}
