import type { CDPSession } from 'playwright-core'
import { rememberCookies, type StoredCookie } from '../../core/http/cookies.ts'
import { asHeaderBytes, fromHeaderBytes, isSameSite } from './headers.ts'
import type { Rendering } from './rendering.ts'

// During a render the browser keeps the cookies, and decides which of them a request or a script gets.

function isOwn({ domain }: StoredCookie, pageUrl: string): boolean {
  const url = `http://${domain}/`
  return URL.canParse(url) && isSameSite(url, pageUrl)
}

/** Gives the browser the cookies that came with the document. They last as long as its context. */
export async function giveCookies(session: CDPSession, { cookies = [], page }: Rendering): Promise<void> {
  for (const cookie of cookies.filter((stored) => isOwn(stored, page.url))) {
    const { name, value, domain, isHostOnly, path, isSecure, isHttpOnly } = cookie
    await session
      .send('Network.setCookie', {
        name: fromHeaderBytes(name),
        value: fromHeaderBytes(value),
        domain: isHostOnly ? domain : `.${domain}`,
        path,
        secure: isSecure,
        httpOnly: isHttpOnly,
      })
      // Chromium would not have taken this cookie from the site either.
      .catch(() => {})
  }
}

/** The cookies for the next hop of a page that navigates: the browser's, and those of other sites on the way here. */
export async function takeCookies(
  session: CDPSession,
  { cookies = [], page, context }: Rendering,
): Promise<StoredCookie[] | undefined> {
  const held = (await session.send('Network.getAllCookies')).cookies.map(
    ({ name, value, domain, path, secure, httpOnly, expires }): StoredCookie => ({
      name: asHeaderBytes(name),
      value: asHeaderBytes(value),
      domain: domain.replace(/^\./, ''),
      isHostOnly: !domain.startsWith('.'),
      path,
      isSecure: secure,
      isHttpOnly: httpOnly,
      expiresAt: expires > 0 ? Math.round(expires * 1000) : null,
    }),
  )
  const all = [
    ...cookies.filter((cookie) => !isOwn(cookie, page.url)),
    ...held.filter((cookie) => isOwn(cookie, page.url)),
  ]
  return rememberCookies(all, page.url, [], context.crawler.store.clock.now())
}
