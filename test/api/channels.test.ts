import { Webhook } from 'standardwebhooks'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { readSettings } from '../../apps/service/read-settings.ts'
import { openMailServer } from '../support/mail-server.ts'
import { startTestService, useTestService } from '../support/service.ts'
import { openSite, redirect, status } from '../support/site.ts'

const mail = await openMailServer()
afterAll(() => mail.close())
const service = useTestService({
  TREADLIGHT_SMTP_URL: mail.url,
  TREADLIGHT_MAIL_FROM: 'Treadlight <alerts@company.example>',
  TREADLIGHT_PUBLIC_URL: 'https://crawl.example/',
})
const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`

async function tried(channel: object, on = service) {
  await on.call('PUT', '/channels/team', channel)
  return on.post('/channels/team/test')
}

test('channels are stored, replaced, listed and deleted, and show no URL or secret', async () => {
  const tool = await openSite({})
  const answers = [
    await service.call('PUT', '/channels/a', { type: 'slack', url: tool.url('/T0KEN') }),
    await service.call('PUT', '/channels/a', { type: 'webhook', url: tool.url('/T0KEN'), secret }),
    await service.call('PUT', '/channels/größe', {
      type: 'email',
      to: 'a@company.example, b@company.example',
    }),
  ]
  const first = await service.get('/channels?limit=1')
  expect(first.items).toEqual([answers[1]])
  expect((await service.get(`/channels?cursor=${first.nextCursor}`)).items).toMatchObject([
    { name: 'größe', to: ['a@company.example', 'b@company.example'] },
  ])
  expect(JSON.stringify([answers, await service.get('/channels/a')])).not.toMatch(/T0KEN|whsec|127/)
  await service.call('DELETE', '/channels/a')
  expect((await service.send('DELETE', '/channels/a')).status).toBe(404)
  expect((await service.send('POST', '/channels/a/test')).status).toBe(404)
})

test('If-None-Match: * adds a channel only once, also when two calls come at once', async () => {
  const add = (to: string) =>
    service.send('PUT', '/channels/once', { type: 'email', to }, { 'if-none-match': '*' })
  const answers = await Promise.all([add('a@company.example'), add('b@company.example')])
  expect(answers.map((answer) => answer.status).toSorted((a, b) => a - b)).toEqual([200, 412])
  expect(await service.get('/channels/once')).toEqual(answers.find((answer) => answer.status === 200)!.body)
})

test("a schedule's alerts are replaced alone, and their channel names the schedule", async () => {
  await service.call('PUT', '/channels/used', { type: 'email', to: 'a@company.example' })
  const job = {
    name: 'kettles',
    urls: [{ url: 'https://shop.example/', meta: { shelf: 1 } }],
    extract: { fields: { name: 'h1', price: { css: 'b', type: 'number' } } },
    webhook: { url: 'https://tool.example/', secret },
  }
  const before = await service.post('/schedules', { job, everySeconds: 60, paused: true })
  const path = `/schedules/${before.id}/alerts`
  const read = await service.send('GET', path)
  expect(read.body).toEqual({
    alerts: [],
    fields: [
      { name: 'name', isNumber: false },
      { name: 'price', isNumber: true },
    ],
  })
  const put = (alerts: object[]) =>
    service.send('PUT', path, { alerts }, { 'if-match': read.headers.get('etag') })
  const alerts = [{ channel: 'used', when: [{ field: 'price', below: 5 }] }]
  expect((await put([{ ...alerts[0], channel: 'none' }])).body.detail).toContain('no such channel')
  expect((await put([{ channel: 'used', when: [{ field: 'name', below: 5 }] }])).status).toBe(400)
  expect((await put(alerts)).body.alerts).toEqual(alerts)
  expect((await put([])).status).toBe(412)
  expect(await service.get(`/schedules/${before.id}`)).toEqual({ ...before, job: { ...before.job, alerts } })
  expect(await service.list('/channels/used/schedules')).toEqual([
    { id: before.id, name: 'kettles', series: 'kettles', alerts: ['price is below 5'] },
  ])

  await service.call('PUT', path, { alerts: [] })
  expect(await service.get(`/schedules/${before.id}`)).toEqual(before)
  expect(await service.list('/channels/used/schedules')).toEqual([])
  expect((await service.send('GET', '/schedules/none/alerts')).status).toBe(404)
})

test.for<[object, string]>([
  [{ type: 'slak', url: 'https://tool.example/T0KEN' }, 'Did you mean'],
  [{ type: 'slack' }, 'url is required'],
  [{ type: 'slack', url: 'tool.example/T0KEN' }, 'url must be an http or https URL'],
  [{ type: 'apprise', url: 'discord://1/T0KEN' }, '/notify/KEY'],
  [{ type: 'ntfy', url: 'https://T0KEN.example' }, 'url has no path'],
  [{ type: 'ntfy', url: 'https://tool.example/a', secret: 'T0KEN' }, 'secret is not used'],
  [{ type: 'webhook', url: 'https://tool.example/', secret: 'T0KEN' }, 'secret must be whsec_'],
  [{ type: 'email', to: 'a@company.example\r\nBcc: b@company.example' }, 'is not an address'],
])('%j is refused without being repeated', async ([channel, words]) => {
  const { status: code, body } = await service.send('PUT', '/channels/bad', channel)
  expect([code, body.detail]).toEqual([400, expect.stringContaining(words)])
  expect(body.detail).not.toMatch(/T0KEN/i)
})

test('each service is sent a test in its own form', async () => {
  const tool = await openSite({ '*': status(200) })
  expect(await tried({ type: 'slack', url: tool.url('/slack') })).toEqual({
    delivered: true,
    httpStatus: 200,
    error: null,
  })
  await tried({ type: 'ntfy', url: tool.url('/topic/').replace('//', '//ann:p%40ss@') })
  await tried({ type: 'apprise', url: tool.url('/notify/key?tag=ops') })
  await tried({ type: 'webhook', url: tool.url('/hook'), secret })
  const [slack, ntfy, apprise, webhook]: any[] = tool.log
  const words = expect.stringContaining('The channel team works.')
  expect(JSON.parse(slack.body)).toMatchObject({
    text: words,
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
  })
  expect(ntfy).toMatchObject({
    path: '/topic',
    body: words,
    headers: {
      authorization: `Basic ${btoa('ann:p@ss')}`,
      'x-title': `=?UTF-8?B?${btoa('A test from Treadlight')}?=`,
      'x-click': 'https://crawl.example',
    },
  })
  expect(apprise.path).toBe('/notify/key?tag=ops')
  expect(JSON.parse(apprise.body)).toMatchObject({ body: words, type: 'info', format: 'text' })
  expect(new Webhook(secret).verify(webhook.body, webhook.headers)).toMatchObject({ type: 'channel.test' })
})

test('a test that does not arrive says why, and the channel remembers it', async () => {
  const tool = await openSite({
    '/T0KEN/echo': ({ path }) => ({ status: 404, body: `Cannot POST ${path}` }),
    '/T0KEN/empty': { status: 204 },
    '/T0KEN/moved': redirect('/T0KEN/new'),
    '/T0KEN/reset': (_, response) => void response.destroy(),
  })
  for (const [type, path, words] of [
    ['slack', 'echo', 'answered 404. Slack does not know'],
    ['apprise', 'empty', 'no configuration'],
    ['ntfy', 'moved', 'Redirects are not followed'],
    ['slack', 'reset', 'The connection to the receiver closed'],
  ]) {
    const result = await tried({ type, url: tool.url(`/T0KEN/${path}`) })
    expect(result).toMatchObject({ delivered: false, error: expect.stringContaining(words!) })
    expect(result.error).not.toMatch(/T0KEN|127/)
    expect((await service.get('/channels/team')).lastAttempt.error).toBe(result.error)
  }
})

test('email goes through the mail server, whose refusals are told without the login', async () => {
  expect(await tried({ type: 'email', to: ['ann@company.example', 'nobody@company.example'] })).toMatchObject(
    {
      delivered: true,
      error: expect.stringContaining('refused nobody@company.example'),
    },
  )
  expect(mail.inbox).toMatchObject([
    { from: { name: 'Treadlight', address: 'alerts@company.example' }, recipients: ['ann@company.example'] },
  ])
  expect((await tried({ type: 'email', to: 'nobody@company.example' })).error).toContain(
    '550 No such mailbox',
  )
  mail.login.password = 'changed'
  expect(await tried({ type: 'email', to: 'ann@company.example' })).toMatchObject({
    delivered: false,
    error: 'The mail server wants a valid login. Check TREADLIGHT_SMTP_URL.',
  })
})

test('without the settings, a private receiver and an email channel each name theirs', async () => {
  const bare = await startTestService({ TREADLIGHT_WEBHOOK_ALLOW_NETWORKS: undefined })
  onTestFinished(() => bare.stop())
  const tool = await openSite({ '*': status(200) })
  expect((await tried({ type: 'ntfy', url: tool.url('/topic') }, bare)).error).toBe(
    'The receiver is not a public address. To reach it, add it to TREADLIGHT_WEBHOOK_ALLOW_NETWORKS.',
  )
  expect(tool.log).toEqual([])
  const { body } = await bare.send('PUT', '/channels/mail', { type: 'email', to: 'ann@company.example' })
  expect(body.detail).toContain('TREADLIGHT_SMTP_URL')
})

test.for<[Record<string, string>, string]>([
  [{ TREADLIGHT_SMTP_URL: 'smtp://mail.example' }, 'without TREADLIGHT_MAIL_FROM'],
  [{ TREADLIGHT_SMTP_URL: 'mail.example:25' }, 'TREADLIGHT_SMTP_URL must be a URL'],
  [{ TREADLIGHT_SMTP_URL: 'smtp://mail.example', TREADLIGHT_MAIL_FROM: 'Alerts' }, 'Set it to an address'],
  [{ TREADLIGHT_PUBLIC_URL: 'https://ann:pass@crawl.example' }, 'without a login'],
])('the settings %j stop the start', ([env, words]) => {
  expect(() => readSettings(env, 'serve')).toThrow(words)
})
