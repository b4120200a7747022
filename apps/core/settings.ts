import type { Signing } from './http/web-bot-auth.ts'

export interface MailSettings {
  smtpUrl: string
  from: { name: string; address: string }
}

/** The operator's settings, checked, with defaults filled in. */
export interface Settings {
  port: number
  bind: string
  databaseUrl: string | undefined
  redisUrl: string | undefined
  dataDir: string
  apiKeys: string[]
  readKeys: string[]
  adminKeys: string[]
  /** The whole header, with the contact URL. */
  userAgent: string
  /** The name that robots.txt groups are matched against. */
  productToken: string
  /** Undefined where requests are not signed. */
  signing: Signing | undefined
  minDelayMs: number
  allowNetworks: string[]
  webhookAllowNetworks: string[]
  proxyUrl: string | undefined
  /** Where people open the dashboard, without a final slash. */
  publicUrl: string | undefined
  mail: MailSettings | undefined
  retainDays: number | undefined
  retainHistoryDays: number | undefined
  /** Turns that one worker runs at once. */
  concurrency: number
  readThreads: number
  /** The browser for `render`; undefined where there is none. */
  chromiumPath: string | undefined
  logLevel: string
}
