import { describe, expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { until, useTestService } from '../support/service.ts'
import { html, openSite, status } from '../support/site.ts'
import { barriersOn, box, press, see, table, useBrowser } from './browser.ts'

const extract = { each: 'li', key: 'name', fields: { name: 'h2', price: { css: 'b', type: 'number' } } }
const listing = (prices: number[]) =>
  html(
    `<ul>${prices.map((price, index) => `<li><h2>Kettle ${index}</h2><b>${price}</b></li>`).join('')}</ul>`,
  )

describe.skipIf(!chromiumPath)('alerts and channels', { timeout: 120_000 }, () => {
  const service = useTestService()
  const browse = useBrowser()

  test('a watch gets its first channel and alert, tried on the past, and shows what was sent', async () => {
    const slack = await openSite({ '/T0KEN': status(200), '/typo': status(404) })
    const shop = await service.site({})
    const job = { name: 'kettles', urls: [shop.url()], extract }
    const { id } = await service.post('/schedules', { job, everySeconds: 86_400 })
    async function run(prices: number[]) {
      shop.routes['/'] = listing(prices)
      await service.result((await service.post(`/schedules/${id}/run`)).id)
    }
    await run(Array(12).fill(100))
    const page = await browse(service.base, '/#/watches/kettles/alerts')
    await see(page, 'No messages')
    await press(page, 'Add an alert')
    await press(page, 'Try it on the past')
    await see(page, 'There is no past to try it on yet')
    await press(page, 'Save alerts')
    await see(page, 'Alert 1: It has nowhere to send to')

    await box(page, 'Slack webhook URL').fill(slack.url('/typo'))
    await page.keyboard.press('Enter')
    await see(page, 'Slack does not know the webhook')
    await box(page, 'Slack webhook URL').fill(slack.url('/T0KEN'))
    await press(page, 'Save and send a test')
    await see(page, 'The test message to slack was sent')
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toMatch(/T0KEN|typo/)
    expect((await service.get(`/schedules/${id}`)).job.alerts).toBeUndefined()

    await run([99, ...Array(11).fill(80)])
    await box(page, 'Value in %').fill('10')
    await page.reload()
    await press(page, 'Try it on the past')
    await see(page, 'It would have fired for at least 10 changes')
    await press(page, 'Look further back')
    await see(page, 'It would have fired for 11 changes')
    await see(page, 'the whole stored past: 12 changes')
    await press(page, 'Close the trial')

    // An edit of something else neither stops the save nor is undone by it.
    const before = await service.post(`/schedules/${id}/urls`, {
      add: [{ url: shop.url(), meta: { shelf: 1 } }],
    })
    await press(page, 'Save alerts')
    await see(page, 'The alerts are saved')
    const alerts = [{ channel: 'slack', when: [{ field: 'price', fallsByPercent: 10 }] }]
    expect((await service.get(`/schedules/${id}`)).job).toEqual({ ...before.job, alerts })

    await run([50, ...Array(11).fill(80)])
    await until(() => slack.log.some(({ body }) => body.includes('99 → 50')))
    slack.routes['/T0KEN'] = status(410)
    await run([40, 40, ...Array(10).fill(80)])
    await until(async () => (await service.list('/series/kettles/alerts/sent'))[0].status === 'failed')

    await box(page, 'Title').fill('Mine')
    const theirs = [{ ...alerts[0], name: 'Theirs' }]
    await service.call('PUT', `/schedules/${id}/alerts`, { alerts: theirs })
    await press(page, 'Save alerts')
    await see(page, 'Your changes were not saved')
    expect(await box(page, 'Title').inputValue()).toBe('Mine')
    expect((await service.get(`/schedules/${id}`)).job.alerts).toEqual(theirs)
    await press(page, 'Discard changes')
    expect(await box(page, 'Title').inputValue()).toBe('Theirs')

    await page.reload()
    await see(table(page, 'Sent lately'), 'The Slack channel is archived')
    await see(table(page, 'Sent lately'), 'Delivered')
    await press(page, 'Add a condition')
    await press(page, 'Add an alert')
    await box(page, 'Event or field').last().selectOption('any of these happens')
    await press(page, 'Add an alert')
    await box(page, 'Event or field').last().selectOption('a run has trouble')
    await see(page, 'An alert on trouble cannot be tried')
    await press(table(page, 'Alert 3'), 'New channel')
    expect(await box(page, 'Send to').last().inputValue()).toBe('')
    await press(page, 'Cancel')
    expect(await box(page, 'Send to').last().inputValue()).toBe('slack')
    await press(table(page, 'Alert 3'), 'New channel')
    await box(page, 'Channel name').fill('second')
    await box(page, 'Slack webhook URL').fill(slack.url('/second'))
    await press(page, 'Save without a test')
    await until(async () => (await box(page, 'Send to').last().inputValue()) === 'second')
    expect(await barriersOn(page)).toEqual([])
  })

  test('channels are added without replacing one, tested, replaced and deleted', async () => {
    const tool = await openSite({ '/hook': status(200), '/down': status(500) })
    await service.call('PUT', '/channels/team', { type: 'ntfy', url: tool.url('/down') })
    const alerts = [{ name: 'Broken runs', channel: 'team', when: [{ trouble: true }] }]
    await service.post('/schedules', {
      job: { name: 'pans', urls: [tool.url()], alerts },
      everySeconds: 60,
      paused: true,
    })
    const page = await browse(service.base, '/#/channels')
    await press(page, 'New channel')
    await box(page, 'Send by').selectOption('Email')
    await box(page, 'Email addresses').fill('team@company.example')
    await press(page, 'Save and send a test')
    await see(page, 'The service has no mail server yet')

    await box(page, 'Send by').selectOption('Webhook')
    await box(page, 'Channel name').fill('team')
    await box(page, 'Webhook URL').fill(tool.url('/hook'))
    await box(page, 'Signing secret').fill('short')
    await press(page, 'Save and send a test')
    await see(page, '“Signing secret” must be whsec_')
    await press(page, 'Make a secret')
    await press(page, 'Save and send a test')
    await see(page, 'There is already a channel named team')
    expect((await service.get('/channels/team')).type).toBe('ntfy')
    await press(table(page, 'team'), 'Send a test')
    await see(table(page, 'Channels'), 'The receiver answered 500')
    expect(await barriersOn(page)).toEqual([])
    await press(page, 'Dismiss')
    await box(page, 'Channel name').fill('#our tool')
    await page.getByRole('button', { name: 'Save and send a test' }).dblclick()
    await see(page, 'The test message to our-tool was sent')
    expect(tool.log.filter(({ path }) => path === '/hook')).toHaveLength(1)

    await press(table(page, 'team'), 'Replace')
    await box(page, 'Topic URL').fill(tool.url('/hook'))
    await press(page, 'Save and send a test')
    await see(page, 'The test message to team was sent')
    await press(table(page, 'team'), 'Delete')
    await see(page.getByRole('dialog'), 'pans (Broken runs)')
    await press(page, 'Delete it')
    await table(page, 'team').waitFor({ state: 'detached' })
    expect((await service.send('GET', '/channels/team')).status).toBe(404)
  })
})
