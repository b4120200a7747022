import type { BrowserContext, BrowserContextOptions, CDPSession, Page } from 'playwright-core'
import { LOOK, MARKUP } from './markup.ts'

/** One page in the browser. It is inspected from an isolated world, which the page's scripts cannot tamper with. */
export interface Tab {
  page: Page
  session: CDPSession
  frameId: string
  /** Resolves once the document has begun to load. */
  open(url: string): Promise<void>
  /** Runs a function, given as its source, and waits for its result. */
  call<T>(source: string, argument?: unknown): Promise<T>
  look(selector: string | undefined): Promise<Look>
  /** The document as it stands; null if it has more characters than `most`. */
  markup(most: number): Promise<string | null>
}

export interface Look {
  isParsed: boolean
  /** Whether the selector matches; null if the browser does not know such a selector. */
  isFound: boolean | null
}

export function contextOptions(userAgent: string): BrowserContextOptions {
  return {
    userAgent,
    serviceWorkers: 'block',
    acceptDownloads: false,
    viewport: { width: 1280, height: 800 },
  }
}

/** Pages test for these before they use them, so most then do without. The browser's flags are what stops them. */
const WITHOUT_PEERS = `for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'SharedWorker'])
  delete globalThis[name]`

/** `onLost` is told why, if the document is gone. */
export async function openTab(context: BrowserContext, onLost: (message: string) => void): Promise<Tab> {
  await context.addInitScript(WITHOUT_PEERS)
  const page = await context.newPage()
  context.on('page', (popup) => void popup.close().catch(() => {}))
  // Playwright would dismiss them too, but lets a dialog of a closing page throw.
  context.on('dialog', (dialog) => void dialog.dismiss().catch(() => {}))
  page.on('crash', () => onLost('The page crashed in the browser, most likely because it ran out of memory.'))
  const session = await context.newCDPSession(page)
  const frameId = (await session.send('Page.getFrameTree')).frameTree.frame.id
  let executionContextId: number | undefined

  async function call<T>(functionDeclaration: string, value?: unknown): Promise<T> {
    const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', {
      functionDeclaration,
      executionContextId,
      arguments: [{ value }],
      returnByValue: true,
      awaitPromise: true,
    })
    if (exceptionDetails) throw new Error(exceptionDetails.text)
    return result.value as T
  }

  return {
    page,
    session,
    frameId,
    call,
    async open(url) {
      await page.goto(url, { waitUntil: 'commit', timeout: 0 })
      executionContextId = (await session.send('Page.createIsolatedWorld', { frameId })).executionContextId
      if (!/^https?:/.test(page.url())) onLost('The page left for an address that is not on the web.')
    },
    look: (selector) => call(LOOK, selector),
    markup: (most) => call(MARKUP, most),
  }
}
