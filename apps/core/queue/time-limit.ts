/** Rejects if Redis has not answered in time. A command to a server that is unreachable may otherwise wait for ever. */
export async function withinLimit<Result>(command: Promise<Result>, limitMs = 2000): Promise<Result> {
  let timer: NodeJS.Timeout | undefined
  const expiry = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer within ${limitMs} ms`)), limitMs)
  })
  try {
    return await Promise.race([command, expiry])
  } finally {
    clearTimeout(timer)
  }
}
