import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  parseTdmRep,
  reservedBeforeRequest,
  reservedByResponse,
} from '../../../apps/core/politeness/rights.ts'
import { parseRobots } from '../../../apps/core/politeness/robots.ts'

const PURPOSES = ['analysis', 'search', 'ai-input', 'ai-train']
const NO_SIGNALS = {
  noindex: false,
  noarchive: false,
  tdmReservation: null,
  signInForm: false,
  paywalled: false,
}

function inRobots(lines, purpose, path = '/news/1') {
  const robots = parseRobots(`User-agent: *\n${lines}`, 'Treadlight')
  return reservedBeforeRequest({ url: `https://a.example${path}`, purpose, robots, tdmRep: null })
}

const inFile = (text, path) =>
  reservedBeforeRequest({
    url: `https://a.example${path}`,
    purpose: 'analysis',
    robots: null,
    tdmRep: parseTdmRep(text),
  })

test.each([
  ['Content-Signal: search=yes,ai-train=no,use=reference', ['ai-train']],
  ['content-signal: AI-Input = No, search=no', ['search', 'ai-input']],
  ['Content-Usage: train-ai=n, ai-use=n', ['ai-input', 'ai-train']],
  ['Content-Usage: bots=n, search=y', ['analysis', 'ai-input', 'ai-train']],
  ['Content-Usage: train-ai=n\nContent-Usage: /news/ train-ai=y', []],
  ['Content-Usage: /news/ train-ai=y\nContent-Usage: train-ai=n', []],
  ['Content-Usage: train-ai=n\nContent-Usage: /news/ search=y', ['ai-train']],
  ['Content-Usage: /shop/ train-ai=n', []],
  ['Content-Signal: /*/1$ search=no', ['search']],
  ['Content-Usage: search=n\nContent-Usage: search=y', ['search']],
  ['Content-Signal: ai-train=yes\nContent-Usage: train-ai=n', ['ai-train']],
  ['Content-Usage: ai=n', ['ai-train']],
  ['Content-Usage: ai=y, genai=n', ['ai-train']],
  ['Content-Usage: ai=n, genai=y', ['ai-train']],
  ['Content-Usage: inference=n', ['ai-input']],
  ['Content-Usage: tdm=n, ai=y, inference=y', ['analysis', 'search']],
  ['Content-Usage: tdm=n, genai=y', PURPOSES],
  ['Content-Usage: ai-output=n', ['search', 'ai-input']],
  ['Content-Usage: ai-output=n, search=y', ['ai-input']],
  ['Content-Usage: train-ai=n\nContent-Usage: /news/ train-genai=y', ['ai-train']],
  ['Content-Signal: search=yes, use=immediate', PURPOSES],
  ['Content-Signal: use=reference', ['ai-train']],
  ['Content-Signal: use=reference\nContent-Signal: ai-train=yes', []],
  ['Content-Signal: use=full, reuse=immediate', []],
  ['Content-Signal: use=immediate\nContent-Signal: /news/ use=full', []],
  ['Content-Signal: ai-train=no\nContent-Signal: /news/ use=full', ['ai-train']],
  ['Crawl-delay: 1\nUser-agent: other\nContent-Usage: search=n', ['search']],
  ['Content-Usage: search=y\nUser-agent: other\nContent-Usage: bots=n', []],
  ['Content-Signal: research=no, search=none', []],
  ['Allow: /\nUser-agent: other\nContent-Signal: search=no', []],
])('%j refuses %j', (lines, refused) => {
  expect(PURPOSES.filter((purpose) => inRobots(lines, purpose))).toEqual(refused)
})

test('a refusal names its line', () => {
  expect(inRobots('Content-Signal: ai-train=no', 'ai-train')).toContain(
    'Content-Signal on line 2 of robots.txt says ai-train=no',
  )
})

test("tdmrep.json's first matching rule wins", () => {
  const rules = [
    { location: '/a/*.txt$', 'tdm-reservation': 0 },
    null,
    { location: '/b', 'tdm-reservation': 7 },
    { location: '/a/', 'tdm-reservation': '1' },
    { location: '/a/free', 'tdm-reservation': 0 },
  ]
  const text = `\uFEFF${JSON.stringify(rules)}`
  expect(['/a/x.txt', '/a/free', '/b', '/c'].filter((path) => inFile(text, path))).toEqual(['/a/free'])
  expect(inFile(text, '/a/1')).toContain('tdmrep.json')
})

test('a tdmrep.json that cannot be read says nothing', () => {
  const property = fc.property(fc.oneof(fc.json(), fc.string(), fc.constant('<html>')), (text) => {
    expect(inFile(text, '/')).toBeNull()
  })
  fc.assert(property, { seed: 7 })
})

test.each([
  [{ 'tdm-reservation': '0, 1' }, {}, PURPOSES],
  [{ 'tdm-reservation': '10' }, { noarchive: true }, []],
  [{ 'tdm-reservation': '0' }, { tdmReservation: true }, PURPOSES],
  [{ 'tdm-reservation': '1' }, { tdmReservation: false }, PURPOSES],
  [{ 'content-usage': 'train-ai=n;x=1, search=y' }, {}, ['ai-train']],
  [{ 'content-signal': 'ai-input=no' }, {}, ['ai-input']],
  [{ 'content-signal': 'use=immediate' }, {}, PURPOSES],
  [{}, { noindex: true }, ['search']],
])('a response with %j and %j refuses %j', (headers, signals, refused) => {
  const response = { url: 'https://a.example/', headers, signals: { ...NO_SIGNALS, ...signals } }
  expect(PURPOSES.filter((purpose) => reservedByResponse({ ...response, purpose }))).toEqual(refused)
})
