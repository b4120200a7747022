import type pg from 'pg'

const SUSPECT_AFTER_MS = 2000

/** A refused connection counts as an answer: only silence shows that a server is frozen or cut off. */
async function isSilent(probe: pg.Client): Promise<boolean> {
  try {
    await probe.connect()
    await probe.end()
    return false
  } catch (error) {
    return error instanceof Error && error.message.includes('timeout expired')
  }
}

/**
 * A slow query and a frozen server look alike from their connection. So when one has been in use for
 * a while, this tries a new one, and if that gets no answer either, fails every query as an outage.
 */
export function watchForSilence(pool: pg.Pool, newProbe: () => pg.Client): void {
  const busySince = new Map<pg.PoolClient, number>()
  const clients = new Set<pg.PoolClient>()
  let timer: NodeJS.Timeout | undefined

  async function look(): Promise<void> {
    const isSuspect = [...busySince.values()].some((since) => performance.now() - since > SUSPECT_AFTER_MS)
    if (isSuspect && (await isSilent(newProbe()))) {
      for (const client of clients) client.connection.stream.destroy()
    }
    timer = busySince.size > 0 ? arm() : undefined
  }

  function arm(): NodeJS.Timeout {
    return setTimeout(() => void look(), SUSPECT_AFTER_MS / 2).unref()
  }

  pool.on('connect', (client) => clients.add(client))
  pool.on('remove', (client) => clients.delete(client))
  pool.on('acquire', (client) => {
    busySince.set(client, performance.now())
    timer ??= arm()
  })
  pool.on('release', (_error, client) => busySince.delete(client))
}
