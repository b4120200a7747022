import { lookup as systemLookup, Resolver } from 'node:dns/promises'
import { readFile } from 'node:fs/promises'
import { LRUCache } from 'lru-cache'
import { codeOf } from './failure.ts'

export type Lookup = (hostname: string) => Promise<string[]>

const REMEMBER_MS = 30_000
const HOSTS_FILE = process.platform === 'win32' ? 'C:\\Windows\\System32\\drivers\\etc\\hosts' : '/etc/hosts'

/** Prompt answers, after which the system may still know the name by a search domain, a VPN or mDNS. */
const WORTH_ASKING_SYSTEM = new Set(['ENOTFOUND', 'ENODATA', 'EREFUSED', 'ECONNREFUSED', 'EBADNAME'])

async function askSystem(hostname: string): Promise<string[]> {
  const found = await systemLookup(hostname, { all: true })
  return found.map(({ address }) => address)
}

async function readHostsFile(): Promise<Set<string>> {
  const text = await readFile(HOSTS_FILE, 'utf8').catch(() => '')
  return new Set(text.toLowerCase().replaceAll(/#.*/g, '').split(/\s+/))
}

/** Some name servers never answer a question about IPv6, so it is asked only when there is no IPv4 address. */
async function askNameServers(resolver: Resolver, hostname: string): Promise<string[]> {
  try {
    return await resolver.resolve4(hostname)
  } catch (error) {
    if (codeOf(error) !== 'ENODATA') throw error
    return resolver.resolve6(hostname)
  }
}

/**
 * The system's look-up blocks a thread, and Node runs only two at once, so two hosts with dead name
 * servers would hold up all others. Name servers are therefore asked directly, which takes no thread.
 */
export function createLookup(resolver: Resolver = new Resolver({ timeout: 2500, tries: 2 })): Lookup {
  const localNames = new LRUCache<string, Set<string>>({
    max: 1,
    ttl: REMEMBER_MS,
    fetchMethod: readHostsFile,
  })

  async function resolve(hostname: string): Promise<string[]> {
    const names = await localNames.forceFetch(HOSTS_FILE)
    if (!hostname.includes('.') || names.has(hostname)) return askSystem(hostname)
    try {
      return await askNameServers(resolver, hostname)
    } catch (error) {
      if (!WORTH_ASKING_SYSTEM.has(codeOf(error))) throw error
      return askSystem(hostname)
    }
  }

  const addresses = new LRUCache<string, string[]>({
    max: 10_000,
    ttl: REMEMBER_MS,
    fetchMethod: resolve,
    ignoreFetchAbort: true,
  })
  return (hostname) => addresses.forceFetch(hostname)
}
