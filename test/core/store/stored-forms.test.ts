import { hash } from 'node:crypto'
import { expect, test } from 'vitest'
import { jobInputOf } from '../../../apps/core/jobs/job-input.ts'
import { listingPageKey } from '../../../apps/core/jobs/paging.ts'
import { pageOf, pageVersionKey, requestKey } from '../../../apps/core/jobs/request.ts'
import { reachOf } from '../../../apps/core/jobs/scope.ts'
import { startOf } from '../../../apps/core/jobs/start-request.ts'
import { headersKey, seriesHostId, seriesKey } from '../../../apps/core/records/record.ts'
import { recordRulesOf } from '../../../apps/core/records/rules.ts'
import { candidateIds } from '../../../apps/core/records/sighting.ts'
import { readMigrations } from '../../../apps/core/store/db/migrate.ts'
import { crawlJobOf } from '../../../apps/worker/job-options.ts'

// Databases in use hold these values. If one of them has to change, a migration must carry the data over.

test('a released migration is never edited', () => {
  const sums = readMigrations().map(({ name, sql }) => [name, hash('sha256', sql.replaceAll('\r\n', '\n'))])
  expect(Object.fromEntries(sums)).toMatchObject({
    '0001_init': '7779d965120cdca199c52430ba7964e5711f2659f34357d21bc7a772ef1a2925',
    '0002_records': '673a081524a911d1ed8389ff4cc2cd48ff2b7a4fa05e0c6dd099a7efd8bf8283',
    '0003_sources': '20e97227711e74385d3ddfe6e44bdea0a1e70d3bbebcf823ff7ff011bde0bdd2',
    '0004_strain': 'cff355edcc76751f40c0e1721eb4934ae17b98f0c48a4be374fb294f3e939bd5',
    '0005_left_links': '298175f73cf0f8719fd4b0f21c25922a3faea3e98c3a615c10d27982224a28fc',
  })
})

test('the keys under which URLs, series, variants and fields are stored stay the same', () => {
  const request = {
    urls: ['shop.example/b', 'shop.example/a'],
    follow: true,
    extract: { fields: { name: 'h1' } },
  }
  const { series, spec } = jobInputOf(request, { chromiumPath: undefined, redisUrl: undefined })
  const { variant, recordRules } = crawlJobOf(null, spec, 'Treadlight').optionsFor({
    url: 'https://shop.example/a',
    state: {},
  })
  const get = { method: 'GET', url: 'https://shop.example/a' } as const
  expect({
    url: requestKey(get),
    version: pageVersionKey('prices', get),
    series,
    variant,
    fieldKeys: recordRules.fields,
  }).toEqual({
    url: 'aadc17b7-d407-39d1-fce8-19ed4d21deb6',
    version: '959d01d3-d3c5-9142-502a-cc7214f477a0',
    series: 'd2bf7e16-d7b5-7eff-0d23-ae81f1aaf095',
    variant: 'a3a91a1b-1240-ec68-7866-71151f79460d',
    fieldKeys: { name: '67ef1c18' },
  })
})

test('the keys under which records and their rules are stored stay the same', () => {
  const request = { urls: ['shop.example'], follow: true, extract: { key: 'name', fields: { name: 'h1' } } }
  const { spec } = jobInputOf(request, { chromiumPath: undefined, redisUrl: undefined })
  const host = seriesHostId('prices', 'shop.example', headersKey(spec.headers))
  const sighting: any = {
    url: 'https://shop.example/a',
    key: 'name',
    canonical: 'https://shop.example/b',
    records: '[{"name":"Pot"},{}]',
  }
  expect({
    series: seriesKey('prices'),
    host,
    ids: candidateIds({ seriesHostId: host, sightings: [sighting] }),
    identity: recordRulesOf(spec).identity,
    reach: reachOf(spec),
  }).toMatchInlineSnapshot(`
    {
      "host": "84d9ad07-3cd0-7de6-dbab-a3c910a1ff2f",
      "identity": "ca35276b",
      "ids": "{84d9ad07-34c4-ae45-3451-4c24bc484902,84d9ad07-942b-ed9a-7fe6-27a5cfdbb7a5,84d9ad07-2791-1d63-cf9f-61ced52cf177}",
      "reach": "7802e2a6-2e6a-89b0-a925-63f867b7c6de",
      "series": "fe81f939-0ffe-3dc8-daa4-888a7dc430ce",
    }
  `)
})

test('the keys of a search and of its further pages stay the same', () => {
  const { spec } = jobInputOf(
    { urls: ['court.example'], paginate: true },
    { chromiumPath: undefined, redisUrl: undefined },
  )
  const url = 'https://court.example/search'
  const starts = [
    { url },
    { url, form: { year: '2024' } },
    { url, json: { year: '2024' } },
    { url, steps: [{ form: '#main' }] },
  ]
  const keys = starts.map((start) => requestKey(pageOf(startOf(spec, start))))
  expect([...keys, listingPageKey(keys[3]!, 2), reachOf(spec)]).toMatchInlineSnapshot(`
    [
      "0da4b48b-216d-a2a4-8c72-b7559ecef571",
      "390218e2-7260-f77e-a039-dea4728c4e95",
      "4b201a0b-fbcd-edc9-c992-28051c593a43",
      "abea185f-fb5d-62d2-089a-17412bdb0a44",
      "6d10a6c5-7681-8e12-68a1-41d53e1a8133",
      "ae17a29b-c842-3d48-cc1d-9619cf98110d",
    ]
  `)
})
