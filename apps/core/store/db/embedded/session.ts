import type { PGlite } from '@electric-sql/pglite'
import { joinChunks, wireMessage } from './messages.ts'

const READY_FOR_QUERY = 'Z'.charCodeAt(0)
const OUTSIDE_TRANSACTION = 'I'.charCodeAt(0)
const ROLLBACK = wireMessage('Q', 'ROLLBACK\0')

type Reply = (connection: number, answer: Uint8Array<ArrayBuffer>) => void

export interface SharedSession {
  query(connection: number, bytes: Uint8Array): void
  disconnect(connection: number): void
}

/** After an error PGlite says ReadyForQuery twice, and pg would take the second for the next query's. */
function withOneReady(answer: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  const view = new DataView(answer.buffer)
  let offset = 0
  while (offset < answer.length) {
    const end = offset + 1 + view.getInt32(offset + 1)
    if (answer[offset] === READY_FOR_QUERY && end < answer.length) {
      return withOneReady(joinChunks([answer.subarray(0, offset), answer.subarray(end)]))
    }
    offset = end
  }
  return answer
}

function execute(engine: PGlite, query: Uint8Array): Uint8Array<ArrayBuffer> {
  const chunks: Uint8Array[] = []
  // This call runs the query before it returns. Unlike the others, it does not also parse the answer.
  void engine.execProtocolRawStream(query, {
    syncToFs: false,
    onRawData: (data) => chunks.push(data.slice()),
  })
  return withOneReady(joinChunks(chunks))
}

/** Shares PGlite's only session: queries run in order of arrival, and a transaction has it to itself. */
export function shareSession(engine: PGlite, reply: Reply): SharedSession {
  let waiting: { connection: number; bytes: Uint8Array }[] = []
  let owner: number | undefined

  function runWaiting(): void {
    for (;;) {
      const index = waiting.findIndex(({ connection }) => owner === undefined || connection === owner)
      const [next] = index === -1 ? [] : waiting.splice(index, 1)
      if (!next) return
      const answer = execute(engine, next.bytes)
      owner = answer.at(-1) === OUTSIDE_TRANSACTION ? undefined : next.connection
      reply(next.connection, answer)
    }
  }

  return {
    query(connection, bytes) {
      waiting.push({ connection, bytes })
      runWaiting()
    },
    disconnect(connection) {
      waiting = waiting.filter((query) => query.connection !== connection)
      if (owner !== connection) return
      execute(engine, ROLLBACK)
      owner = undefined
      runWaiting()
    },
  }
}
