// PGlite blocks the thread that it runs on, so it has this one to itself.
import { parentPort, workerData } from 'node:worker_threads'
import { openEngine } from './engine.ts'
import type { FromThread, ToThread } from './messages.ts'
import { shareSession } from './session.ts'

if (!parentPort) throw new Error('This file runs only as a worker thread.')
const port = parentPort

function tell(message: FromThread): void {
  port.postMessage(message, message.kind === 'answer' ? [message.bytes.buffer] : [])
}

/** Ends this thread at once. The next one recovers from the write-ahead log, as after a kill. */
function crash(reason: string): never {
  tell({ kind: 'crashed', reason })
  process.exit(1)
}

const engine = await openEngine(workerData, crash)
const session = shareSession(engine, (connection, bytes) => tell({ kind: 'answer', connection, bytes }))

port.on('message', (message: ToThread) => {
  if (message.kind === 'query') session.query(message.connection, message.bytes)
  else if (message.kind === 'disconnect') session.disconnect(message.connection)
  else void engine.close().then(() => process.exit(0))
})
tell({ kind: 'ready' })
