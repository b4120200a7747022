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

function routeOf(hash: string): Route {
  const [path = '', ...query] = hash.split('?')
  return {
    segments: path.split('/').filter(Boolean).map(decoded),
    query: new URLSearchParams(query.join('?')),
  }
}

/** The hash names the screen. */
export function useRoute(): Route {
  return routeOf(useSyncExternalStore(subscribe, () => location.hash.slice(1)))
}

export function linkTo(segments: string[], query: Record<string, string | undefined> = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]))
  const search = given.length > 0 ? `?${new URLSearchParams(given).toString()}` : ''
  return `/#/${segments.map(encodeURIComponent).join('/')}${search}`
}

export function go(link: string): void {
  location.assign(link)
}

/** Changes the address's query without a new entry in the history. An empty value is left out. */
export function setParams(changes: Record<string, string | string[]>): void {
  const { segments, query } = routeOf(location.hash.slice(1))
  for (const [name, given] of Object.entries(changes)) {
    query.delete(name)
    for (const value of [given].flat()) if (value) query.append(name, value)
  }
  const search = query.size > 0 ? `?${query.toString()}` : ''
  history.replaceState(history.state, '', linkTo(segments) + search)
  dispatchEvent(new HashChangeEvent('hashchange'))
}

/** A filter or a search that lives in the address, so that Back, a reload and a shared link keep it. */
export function useParam(name: string): [string, (value: string) => void] {
  return [useRoute().query.get(name) ?? '', (value) => setParams({ [name]: value })]
}

/** As `useParam`, for one of a few options. An address with none of them gives the first. */
export function useChoice<Value extends string>(
  name: string,
  options: Record<Value, unknown>,
): [Value, (value: Value) => void] {
  const [given, set] = useParam(name)
  const first = Object.keys(options)[0] as Value
  return [
    Object.hasOwn(options, given) ? (given as Value) : first,
    (value) => set(value === first ? '' : value),
  ]
}
