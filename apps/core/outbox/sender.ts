import { unescape } from 'node:querystring'
import type { ChannelEvent } from '../alerts/alert.ts'
import type { Destination } from '../alerts/channel.ts'
import { messageOf } from '../alerts/message.ts'
import { TEXT_STYLES } from '../alerts/text-styles.ts'
import type { Clock } from '../clock.ts'
import { createFetcher } from '../http/fetcher.ts'
import { bareHostname } from '../http/sockets.ts'
import { requestedWaitMs } from '../politeness/retry-after.ts'
import type { Settings } from '../settings.ts'
import { SEND_TIMEOUT_MS, type Outgoing, type SendResult } from './delivery.ts'
import { sendMail } from './mail.ts'
import { SERVICES, type Post } from './services.ts'
import { signedHeaders } from './signature.ts'

/** Each call makes one attempt. A receiver's failure is a result, and is not thrown. */
export interface Sender {
  toWebhook(webhook: { url: string; secret: string | null }, outgoing: Outgoing): Promise<SendResult>
  /** Its errors repeat no part of the channel's URL, and nothing of an answer's body, which might. */
  toChannel(destination: Destination, outgoing: Outgoing): Promise<SendResult>
  close(): Promise<void>
}

function loginOf({ username, password }: URL): Record<string, string> {
  if (username === '' && password === '') return {}
  return {
    authorization: `Basic ${Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64')}`,
  }
}

/** Some services put their token in the host name. */
function withoutHost(message: string, url: URL): string {
  const names = [url.host, bareHostname(url)].map((name) => name.replace(/\W/g, '\\$&'))
  const host = new RegExp(`(?<![\\w-])(${names.join('|')})(?![\\w-])`, 'g')
  return message.replace(host, (_host, _name, at) => (at === 0 ? 'The receiver' : 'the receiver'))
}

function explained(result: SendResult, url: string, refusals: Record<number, string> = {}): SendResult {
  const { status, httpStatus, error } = result
  if (error !== null) return { ...result, error: withoutHost(error, new URL(url)) }
  const code = httpStatus ?? 0
  const meaning =
    code >= 300 && code < 400 ? 'Redirects are not followed: store the final URL.' : refusals[code]
  if (status === 'delivered' && !meaning) return result
  return {
    ...result,
    status: status === 'failed' ? status : 'pending',
    error: `The receiver answered ${httpStatus}. ${meaning ?? ''}`.trim(),
  }
}

export function createSender(settings: Settings, clock: Clock): Sender {
  const fetcher = createFetcher({
    allowNetworks: settings.webhookAllowNetworks,
    allowSetting: 'TREADLIGHT_WEBHOOK_ALLOW_NETWORKS',
    userAgent: settings.userAgent,
  })

  async function post(url: string, { headers, body }: Post): Promise<SendResult> {
    const outcome = await fetcher.send({
      url,
      method: 'POST',
      headers: { 'user-agent': settings.userAgent, ...loginOf(new URL(url)), ...headers },
      body,
      timeoutMs: SEND_TIMEOUT_MS,
      maxBytes: 4096,
      truncate: true,
    })
    const code = outcome.status ?? 0
    const unlessDelivered = code === 410 ? 'failed' : 'pending'
    return {
      status: code >= 200 && code < 300 ? 'delivered' : unlessDelivered,
      httpStatus: outcome.status,
      error: outcome.kind === 'failed' ? outcome.message : null,
      askedMs: requestedWaitMs(outcome.headers, clock.now())?.ms,
    }
  }

  const toWebhook: Sender['toWebhook'] = ({ url, secret }, { id, payload }) =>
    post(url, {
      headers: { 'content-type': 'application/json', ...signedHeaders(id, payload, secret, clock.now()) },
      body: payload,
    })

  async function toChannel(destination: Destination, outgoing: Outgoing): Promise<SendResult> {
    if (destination.type === 'webhook')
      return explained(await toWebhook(destination, outgoing), destination.url)
    const event: ChannelEvent = JSON.parse(outgoing.payload)
    const message = messageOf(event, TEXT_STYLES[destination.type], settings.publicUrl)
    if (destination.type === 'email')
      return sendMail(settings.mail, { id: outgoing.id, to: destination.to }, message)
    const service = SERVICES[destination.type]
    return explained(await post(destination.url, service.post(message)), destination.url, service.refusals)
  }

  return { toWebhook, toChannel, close: () => fetcher.close() }
}
